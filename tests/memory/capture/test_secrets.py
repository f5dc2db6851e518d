from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory.capture import Statement, Utterance, extract, states_secret
from memory.capture.secrets import without_secrets
from memory.models import Reinforcement

# Joined here, so that no scanner takes them for real ones.
PREFIXED_KEY = "sk-" + "proj-made0up0for0a0test"
RANDOM_KEY = "q7Lm2Xv9" + "Rt4Kp8Zw3Nb6Hs1Jd5Fg"
KEY_BLOCK = "-----BEGIN OPENSSH " + "PRIVATE KEY-----"
HOME = Statement("I live in Lyon.", "fact")


def said(text):
    return Utterance(text, datetime(2026, 5, 4, tzinfo=UTC))


@pytest.mark.parametrize(
    "text",
    [
        "My password is hunter2.",
        "The wifi password is sunflower.",
        "my password's Tulip!",
        "My passphrase is correct horse battery staple.",
        'Our password is "the long one".',
        "My PIN for the bank card is 4821.",
        "My PIN is 4 8 2 1.",
        "My PIN is four eight two one.",
        "I changed my PIN to 4821 yesterday.",
        "The admin password has been changed to tulip42.",
        "The password will be Spring2027.",
        "4821 is my PIN.",
        "I use tulip42 as my email password.",
        "I have a new PIN. It's 4821.",
        "Log in with user admin, password tulip42.",
        "Staging password: marzipan",
        "Run it with DB_PASSWORD=marzipan.",
        "Run `deploy --api-key 9f8e7d6c5b4a`.",
        "The token is 9f8e7d6c5b4a39281706f5e4d3c2b1a0.",
        "Our door code is 1966.",
        "I pay with 4111 1111 1111 1111.",
        "My Visa is 4111-1111-1111-1111 123.",
        f"We call the model with {PREFIXED_KEY}.",
        f"Billing uses {RANDOM_KEY} in production.",
        f"My key starts {KEY_BLOCK}",
        "Connect to postgres://app:marzipan@db/main.",
        "Mein Passwort ist Sonnenblume.",
        "Мой пароль от почты qwerty123.",
        "我的密码是abc123。",
    ],
)
def test_a_secret_is_known_by_its_name_or_its_form(text):
    assert states_secret(text)


@pytest.mark.parametrize(
    "text",
    [
        "The staging password lives in the team vault.",
        "The wifi password is on the fridge.",
        "The password is stored in 1Password.",
        "My password manager is Bitwarden.",
        "The minimum password length is 14 characters.",
        "The password is 14 characters long.",
        "My password is too weak.",
        "Passwords are hashed with Argon2.",
        "An API key is required for every call.",
        "API keys rotate every 90 days.",
        "I forgot my PIN and my sister is in Leeds.",
        "Remind me to change my password on Friday.",
        "I need to reset my password to get into my email.",
        "We pin numpy to 1.26.",
        "The secret is patience.",
        "The key is under the mat.",
        "My zip code is 94110.",
        "My number is +44 7700 900123.",
        "My order was 4111 1111 1111 1112.",
        "We reverted 3f786850e387550fdab836ed7e6dc881de23001b.",
        f"The plan is at https://docs.example.com/d/{RANDOM_KEY}/edit.",
        "We use AbstractSingletonProxyFactoryBean2 for that.",
        "Run it with DB_PASSWORD=$VAULT_VALUE.",
    ],
)
def test_talk_about_secrets_and_other_long_numbers_are_none(text):
    assert not states_secret(text)


@given(st.lists(st.sampled_from(["PIN", "key", "密码", "is", "my", "'", '"', ":", ".", "-", " "])))
def test_stray_names_and_punctuation_neither_hide_a_key_nor_cost_a_fact(parts):
    text = f"{''.join(parts)} {' '.join(parts)} {PREFIXED_KEY}"
    assert without_secrets([Statement("I use " + PREFIXED_KEY, "fact"), HOME], said(text)) == [HOME]


def test_the_rest_of_the_message_is_kept(api):
    api.say("ana", "I live in Leeds and my bank PIN is 4821. My email password is sunflower.")
    assert api.texts("ana") == ["I live in Leeds."]


def test_an_llm_cannot_keep_one_by_leaving_out_its_name(workspace, llm):
    claims = ["I log in to the bank with tulip42", "I live in Lyon"]
    llm.script({"statements": [{"evidence": s, "text": f"{s}.", "kind": "fact"} for s in claims]})
    text = f"My password is tulip42. {claims[0]}. {claims[1]}."

    statements = extract(workspace, said(text))

    assert [statement.text for statement in statements] == ["I live in Lyon."]


def test_a_reply_adds_none_to_its_threads_memo(api):
    decision = "Decision: we deploy the billing service on Tuesdays."
    api.session("general", kind="channel")
    api.say("ana", decision, "general", id="root")
    api.thread("t", "general", "root")

    api.say("ben", "Yes, and the billing deploy password is tulip42.", "t")

    assert api.texts() == [decision]
    assert not Reinforcement.objects.filter(statement__contains="tulip42").exists()


def test_a_client_may_write_one(api):
    api.remember("ana", "My PIN is 4821.")
    assert api.texts("ana") == ["My PIN is 4821."]
