import pytest

from memory.search.effort import Effort


def test_a_larger_audience_gets_a_longer_shortlist_up_to_a_bound():
    sizes = [10, 1000, 6000, 100_000, 10_000_000]
    efforts = [Effort.of(size=size, candidates=25, limit=10) for size in sizes]
    assert [effort.shortlisted for effort in efforts] == [25, 25, 50, 100, 100]
    assert {effort.nominated for effort in efforts} == {75}


@pytest.mark.parametrize("size", [300, 100_000])
def test_enough_is_read_to_fill_the_limit(size):
    effort = Effort.of(size=size, candidates=1, limit=200)
    assert min(effort.shortlisted, effort.nominated) >= 200
    assert min(effort.vectors_read, effort.postings_read, effort.dated_compared) >= 200
