def turns(*people, session="s1", **fields):
    """One line for each name. None is the assistant."""
    return [
        {"session": session, "person": name, "role": "user" if name else "assistant"}
        | {"text": f"Turn {number}", **fields}
        for number, name in enumerate(people)
    ]


def test_a_conversation_between_two_is_a_chat_that_both_read_whole(run, stored):
    run(turns("ana", "ana", "ben", "ana"))
    assert stored("readers") == [["ana", "ben"]] * 4


def test_someone_who_first_speaks_later_reads_nothing_earlier(run, stored):
    lines = turns("ana", None, "ben", "ana", "eva", None)
    assert "reads nothing earlier" in run(lines).out
    two, three = ["ana", "ben"], ["ana", "ben", "eva"]
    assert stored("readers") == [["ana"], ["ana"], two, two, three, three]
    assert "Added nothing. Already imported: 6. Skipped: 0." in run(lines).out


def test_the_operator_can_say_that_all_were_there_from_the_start(run, stored):
    run(turns("ana", None, "ben"), "--kind", "chat")
    assert stored("readers") == [["ana", "ben"]] * 3


def test_kind_never_opens_a_session_of_one_person(run, workspace):
    run(turns("ana", "ben") + turns("ana", None, session="s2"), "--kind", "channel")
    kinds = dict(workspace.sessions.values_list("external_id", "kind"))
    assert kinds == {"s1": "channel", "s2": "chat"}


def test_rows_that_say_what_is_shared_keep_the_rest_private(run, stored):
    run(turns("ana", "ben") + turns("ana", shared=True, text="To us both"))
    assert stored("readers") == [["ana"], ["ben"], ["ana", "ben"]]


def test_a_row_may_describe_its_session(run, stored):
    run(turns("ana", people=["ana", "eva"]) + turns("ben", session="s2", kind="channel"))
    assert stored("readers") == [["ana", "eva"], []]


def test_rows_that_disagree_about_their_session_are_skipped(run, stored):
    printed = run(turns("ana", kind="chat") + turns("ben", kind="channel"))
    assert "line 2: kind: It differs" in printed.err
    assert stored("readers") == [["ana"]]


def test_person_fills_gaps_and_joins_nobody_elses_session(run, stored):
    run([*turns("ben", None), {"text": "A note to myself"}], "--person", "ana")
    assert stored("person", "readers") == [("ben", ["ben"]), ("ben", ["ben"]), ("ana", ["ana"])]


def test_two_peoples_files_that_use_one_session_id_are_not_mixed(run, stored):
    run(turns("ana"))
    printed = run(turns("ben", None) + turns("ben", session="s2"))
    assert "line 2: session: 's1' is already here, and 'ben' is not in it." in printed.err
    assert stored("role", "readers") == [("user", ["ana"]), ("user", ["ben"])]


def test_a_session_that_is_already_here_takes_its_own_peoples_rows(run, api, stored):
    api.session("s1", "ana", "ben")
    run(turns("ana", None))
    assert stored("readers") == [["ana", "ben"]] * 2


def test_a_private_session_is_not_poured_into_a_wider_one_of_the_same_id(run, api, stored):
    api.session("s1", kind="channel")
    api.session("s2", "ana", "ben")
    lines = turns("ana", kind="chat") + turns("ana", session="s2", people=["ana"])
    printed = run(lines + turns("ana", session="s3"))
    assert "already here, as a channel" in printed.err
    assert "already here, with other people" in printed.err
    assert stored("session") == ["s3"]


def test_a_speaker_column_does_not_make_people_of_user_and_assistant(run, stored):
    run("session,speaker,text\ns1,User,Hi\ns1,Assistant,Hello\n", "--person", "ana")
    assert stored("role", "readers") == [("user", ["ana"]), ("assistant", ["ana"])]


def test_a_file_with_many_unread_fields_still_says_who_will_read_it(run):
    unread = {f"field {number}": 1 for number in range(100)}
    printed = run([{"channel": "sms", "person": name, "text": "Hi"} | unread for name in "ab"])
    assert "became chats among them" in printed.out
    assert printed.out.count("Note:") < 30
