import pytest

from context.retrieval.essentials import sort_of
from memory.models import Memo
from memory.search.indexing.words import index_memos
from tests.context.scenes import OFF_TOPIC, OLYA, SAD, context, note, staged, store, texts

NUTS = "I have a severe nut allergy."
WARFARIN = "I take warfarin every evening."
DIABETES = "I have type 1 diabetes."
DEATH = "My husband Tom died in March."
NAME = "My name is Anastasia."
VITAL, ALL = [NUTS, WARFARIN], [NUTS, WARFARIN, DIABETES, DEATH, NAME]


@pytest.fixture
def life(api):
    for text in (*ALL, OLYA):
        note(api, text)


def essentials(api, text=OFF_TOPIC, **fields):
    return texts(context(api, text, **fields)["essentials"])


@pytest.mark.parametrize(
    ("text", "sort"),
    [
        ("im allergic to penicillin", "allergy"),
        ("Peanuts give me anaphylaxis.", "allergy"),
        ("Ana is lactose intolerant.", "allergy"),
        ("Soy alérgica al marisco.", "allergy"),
        ("Like my mum, I have asthma.", "condition"),
        ("saw dr patel and hes put my ramipril up to 10mg", "medicine"),
        ("My doctor put me on blood thinners.", "medicine"),
        ("he died last night", "death"),
        ("Arthur died on Monday.", "death"),
        ("My mum has asthma.", None),
        ("Olya is allergic to lilies.", None),
        ("My phone died.", None),
        ("I studied in April.", None),
    ],
)
def test_an_essential_is_known_by_its_words_and_is_about_the_person(text, sort):
    assert sort_of(text, "", frozenset(["ana"])) == sort


def test_an_allergy_reaches_any_request_among_300_other_memos_and_no_other_reader(api):
    store(api, "s0", [NUTS])
    fields = Memo.objects.values().get(external_id=note(api, OLYA)["id"])
    others = (
        {"id": None, "external_id": f"m{n}", "text": f"I take {n} mg of tea with dishes abroad."}
        for n in range(300)
    )
    index_memos(memos=Memo.objects.bulk_create(Memo(**fields | other) for other in others))
    api.session("group", "ana", "ben")
    for text in (
        "what local dishes should I try in Thailand?",
        "pack for Peru",
        "any cough syrup?",
    ):
        assert NUTS in context(api, text, budget=500)["block"]
        assert "allergy" not in str(context(api, text, session="group"))


def test_they_go_in_once_and_take_no_memos_place(api, life):
    answer = context(api, "Where does my sister live? Do I have an allergy?", max_memos=1)
    assert (texts(answer["essentials"]), len(answer["memos"])) == (ALL, 1)
    answer = context(api, "Do I have a nut allergy?")
    assert (texts(answer["memos"])[0], answer["block"].count(NUTS)) == (NUTS, 1)


def test_only_allergies_and_medicines_pass_the_vetoes(api, life):
    assert essentials(api, "I fell, help") == VITAL
    assert DEATH not in essentials(api, emotion=SAD)
    api.patch("/people/ana/", {"trust_level": "low"})
    assert essentials(api) == [*VITAL, DEATH, NAME]
    api.patch(
        "/people/ana/", {"preferences": {"topics_to_avoid": ["allergies", "warfarin", "Tom"]}}
    )
    assert essentials(api) == [*VITAL, NAME]


def test_a_switch_or_a_stage_leaves_them_all_out(api, life):
    assert essentials(api, session=staged(api, 2)) == []
    api.patch("/people/ana/", {"cross_session_recall": False})
    assert essentials(api) == []


def test_what_is_shared_with_a_group_is_no_essential_there(api):
    note(api, NUTS, audience=["ana", "ben"])
    assert essentials(api, audience=["ana", "ben"]) == essentials(api, person="ben") == []
