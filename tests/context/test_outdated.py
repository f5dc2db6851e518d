from tests.context.scenes import ago, chat, context, store

BERLIN = "I live in Berlin."


def line_with(word, answer):
    [line] = [line for line in answer["block"].splitlines() if word in line]
    return line


def test_the_assistants_echo_of_a_superseded_fact_is_outdated_too(api):
    store(api, "s0", [BERLIN], at=ago(days=40))
    store(api, "s0", ["Berlin is a fine place to live!"], role="assistant", at=ago(days=40))
    store(api, "s1", ["I live in Paris."], at=ago(days=1))
    store(api, "s1", ["So you live in Paris, not Berlin."], role="assistant")
    answer = context(api, "Do I live in Berlin?")
    assert f'outdated: "{BERLIN}"' in line_with("fine place", answer)
    assert "outdated" not in line_with("not Berlin", answer)
    assert sum(hit["outdated"] for hit in answer["recalled"]) == 2


def test_an_outdated_message_says_which_part_of_it_changed(api):
    store(api, "s0", [f"{BERLIN} I teach chemistry."], at=ago(days=40))
    store(api, "s1", ["I live in Paris."])
    mark = line_with("outdated", context(api, "Where do I live?")).partition("outdated")[2]
    assert "Berlin" in mark
    assert "chemistry" not in mark


def test_a_summary_says_what_has_changed_but_only_to_those_who_may_know(api):
    api.session("group", "ana", "ben")
    store(api, "group", [BERLIN], at=ago(days=40))
    store(api, "alone", ["I live in Berlin, in secret."], person="ben", at=ago(days=40))
    chat(api, "group", 16)
    store(api, "alone", ["I live in Oslo."], person="ben")
    assert context(api, "Hello.", session="group")["summary"]["outdated"] == []
    store(api, "group", ["I live in Paris."])
    answer = context(api, "Hello.", session="group")
    assert answer["summary"]["outdated"] == [BERLIN]
    assert BERLIN in line_with("Outdated", answer)
