import pytest

from core.embeddings.calibration import probe_texts

TODAY = "2024-05-15T03:00:00Z"
SISTER = "My sister Olya lives in Lviv."
OTHERS = ["I drink two coffees a day.", "The boiler is broken again.", "I drive an old Volvo."]


def test_a_fact_is_found_among_a_handful_with_high_relevance(store, find):
    store(SISTER, *OTHERS, session="s1", at="2024-05-01T10:00:00Z")
    best, *rest = find("Where does my sister live?")
    assert best["text"] == SISTER
    assert best["relevance"] > 0.9 > 0.5 > rest[0]["relevance"]
    shown = {name: best[name] for name in ("type", "session", "person", "role", "at")}
    assert list(shown.values()) == ["message", "s1", "ana", "user", "2024-05-01T10:00:00Z"]


def test_among_a_few_messages_a_neighbour_of_the_match_is_not_relevant(store, find):
    store("I live in Porto.", "My daughter is nine and plays the cello.", *OTHERS, session="s1")
    relevant = [hit["text"] for hit in find("Where do I live?") if hit["relevance"] >= 0.5]
    assert relevant == ["I live in Porto."]


def test_the_parts_of_a_score_add_up_to_it(store, find):
    store(SISTER, *OTHERS, session="s1")
    for hit in find("my sister"):
        assert sum(hit["explanation"].values()) == pytest.approx(hit["score"], abs=0.01)


def test_meaning_is_matched_without_a_shared_word(store, find):
    store("We adopted a greyhound called Biscuit.", *OTHERS)
    best = find("What's my dog's name?")[0]
    assert "greyhound" in best["text"]
    assert best["relevance"] > 0.5


@pytest.mark.parametrize("query", ["What's the capital of Peru?", "What's the weather today?"])
def test_nothing_is_relevant_to_an_off_topic_query(store, find, query):
    store(*probe_texts()[::2])
    assert max(hit["relevance"] for hit in find(query)) < 0.5


def test_a_message_is_found_by_its_words_before_any_job_has_run(api, store, find):
    store(*OTHERS)
    api.store("ana", SISTER)
    best = find("Where does my sister live?")[0]
    assert best["text"] == SISTER
    assert best["relevance"] > 0.65


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("ERR_4012", "The deploy failed with ERR_4012."),
        ("姐姐住在哪里", "我姐姐住在北京。"),
        ("ラーメン", "昨日ラーメンを食べました。"),
        ("zurich", "Ich wohne in Zürich."),
        ("100% 'sure' {x} \\ %s", "I am 100% sure."),
    ],
)
def test_words_are_matched_in_any_script(store, found, query, text):
    store(text, "The deploy failed with ERR_4013.", "我喜欢喝茶。", "今日は雨です。", *OTHERS)
    assert found(query)[0] == text


def test_the_end_of_a_long_message_is_found_and_shown(store, find):
    filler = "The quarterly figures were reviewed line by line. " * 80
    store(filler + "We adopted a greyhound called Biscuit.", *OTHERS)
    for query in ("Biscuit", "a new pet dog"):
        best = find(query)[0]
        assert "greyhound" in best["excerpt"]
        assert len(best["excerpt"]) < 1000 < len(best["text"])


def test_a_short_answer_is_found_through_its_question(api, store, found):
    store(*OTHERS)
    store("Morning!", session="s1")
    store("What is your favourite band?", session="s1", role="assistant")
    store("Low, no contest", session="s1")
    assert "Low, no contest" in found("my favourite band")[:2]


def test_the_speaker_whom_the_query_names_comes_first(api, store, found):
    api.session("s1", "ana", "u2")
    api.patch("/people/u2/", {"display_name": "Ben"})
    store("I play the cello.", session="s1")
    store("I play the drums.", session="s1", person="u2")
    assert found("What does Ana play?")[0] == "I play the cello."
    assert found("What does Ben play?")[0] == "I play the drums."
    assert found("What do I play?", "u2")[0] == "I play the drums."


def test_a_question_about_a_member_finds_what_others_said_of_them(api, store, found):
    api.session("s1", "ana", "ben")
    for n in range(60):
        store(f"I would say it is about {n} minutes away", session="s1", person="ben")
    store(rent := "honestly Ben has been so unreliable with the rent lately", session="s1")
    assert found("What did I say about Ben?")[0] == rent


def test_a_question_about_a_day_alone_keeps_to_that_day_where_the_asker_is(api, store, found):
    api.patch("/people/ana/", {"time_zone": "Asia/Tokyo"})
    store("the boiler broke", at="2024-05-13T15:30:00Z")
    store(*(f"We should talk about the dentist next Friday, at {n}" for n in range(90)), at=TODAY)
    assert found("What did we talk about yesterday?", at=TODAY)[0] == "the boiler broke"


def test_a_date_in_the_query_picks_the_day(store, found):
    store("I had soup for dinner.", at="2024-03-03T19:00:00Z")
    store("I had curry for dinner.", at="2024-05-14T19:00:00Z")
    store("I had pasta for dinner on 2 January.", at="2024-04-01T19:00:00Z")
    assert "soup" in found("What did I have for dinner on 3 March 2024?")[0]
    assert "curry" in found("What did I have for dinner yesterday?", at="2024-05-15T09:00:00Z")[0]
    assert "pasta" in found("What did I have for dinner in January 2024?")[0]


def test_a_question_about_today_finds_plans_for_it_not_all_that_was_said(store, find):
    store("The plumber comes tomorrow.", at="2024-05-14T19:00:00Z")
    store("I collect stamps.", at="2024-05-15T08:00:00Z")
    hits = find("What is happening today?", at="2024-05-15T09:00:00Z")
    assert [h["text"] for h in hits if h["relevance"] > 0.5] == ["The plumber comes tomorrow."]


def test_a_day_is_the_askers_own(api, store, find):
    api.patch("/people/ana/", {"time_zone": "Pacific/Auckland"})
    store("The boiler broke.", at="2024-05-13T13:00:00Z")
    [hit] = find("What did I say on 14 May 2024?")
    assert hit["explanation"]["date"] == api.workspace.policy.search.weights.date
    assert hit["relevance"] > 0.5


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"in_sessions": ["s2"]}, ["Tea in May."]),
        ({"in_sessions": []}, []),
        ({"since": "2024-04-01T00:00:00Z"}, ["Tea in May."]),
        ({"until": "2024-05-01T00:00:00Z"}, ["Tea in March.", "Tea too."]),
        ({"as_of": "2024-03-01T00:00:00Z"}, ["Tea in March.", "Tea too."]),
        ({"metadata": {"app": "100% {web}"}}, ["Tea in March."]),
    ],
)
def test_filters_narrow_messages(store, found, filters, expected):
    march = {"session": "s1", "at": "2024-03-01T00:00:00Z"}
    store("Tea in March.", **march, metadata={"app": "100% {web}", "n": 1})
    store("Tea too.", **march)
    store("Tea in May.", session="s2", at="2024-05-01T00:00:00Z")
    assert sorted(found("tea", **filters)) == expected


def test_a_filter_is_applied_before_the_best_are_picked(store, found):
    store(*(f"Green tea number {n}." for n in range(40)), session="s1")
    store("The kettle is on.", session="s2")
    assert found("green tea", in_sessions=["s2"]) == ["The kettle is on."]
    assert len(found("green tea", limit=35)) == 35


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({}, "query"),
        ({"query": " "}, "query"),
        ({"query": "x", "limit": 0}, "limit"),
        ({"query": "x", "types": ["memos"]}, "types"),
        ({"query": "x", "as_of": "soon"}, "as_of"),
        ({"query": "x", "persn": "ana"}, "persn"),
        ({"query": "x", "session": "unknown"}, "audience"),
        ({"query": "x", "since": "2024-02-01T00:00Z", "until": "2024-01-01T00:00Z"}, "until"),
    ],
)
def test_a_bad_request_names_its_field(api, body, field):
    assert field in str(api.post("/search/", body, expect=400))


@pytest.mark.parametrize("query", ["?!", "the", "a\0b", "999 years ago", "ab " * 60_000], ids=len)
def test_an_odd_query_still_gets_an_answer(store, found, query):
    store(SISTER)
    assert found(query, at="1000-01-01T00:00:00Z") == [SISTER]


@pytest.mark.parametrize(
    ("texts", "query", "off_topic"),
    [
        (["我对花生过敏", "谢谢", "累死了"], "过敏", "股票跌了吗"),
        (["Моя сестра живёт во Львове", "Завтра к врачу"], "сестра", "Какая столица Перу?"),
        (["pizza night 🍕", "👍", "😂😂"], "🍕", "🚀"),
    ],
)
def test_texts_are_not_alike_for_being_in_a_script_that_the_embedder_cannot_read(
    api, store, find, texts, query, off_topic
):
    for text in texts:
        store(text)
    assert [hit["text"] for hit in find(query) if hit["relevance"] >= 0.5] == texts[:1]
    assert all(hit["relevance"] < 0.5 for hit in find(off_topic))
    assert api.post("/search/", {"person": "ana", "query": query})["degraded"] == []


def test_a_few_foreign_characters_leave_a_query_its_meaning(store, found):
    store("We adopted a greyhound.", "The parcel came.")
    assert found("naïve dog 🐶")[0] == "We adopted a greyhound."
