import pytest

from memory.models import Memo
from memory.search import embed_query
from operations.admin.memos import finding

DOG, CAT, JOB = "I have a dog called Rex.", "I adopted a cat.", "I work as an accountant."


@pytest.mark.parametrize("surplus", [1, 8])
@pytest.mark.parametrize(("left_out", "closest"), [([], DOG), ([DOG], CAT), ([DOG, CAT], JOB)])
def test_the_nearest_memo_is_the_nearest_that_the_filter_leaves(
    api, monkeypatch, surplus, left_out, closest
):
    for text in (JOB, CAT, DOG):
        api.remember("ana", text)
    api.settle()
    monkeypatch.setattr(finding, "SURPLUS", surplus)

    found = finding.nearest(Memo.objects.exclude(text__in=left_out), embed_query("my dog"), 1)

    assert [memo.text for memo in found] == [closest]
