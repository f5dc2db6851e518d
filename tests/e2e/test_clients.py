"""Other people's clients, against the running product. In each, a fact goes in, is changed, is
recalled and is forgotten."""

import asyncio
import re
import uuid
from datetime import UTC, datetime, timedelta

import httpx2
import openai
import pytest

from benchmarks.stack import wait_until
from tests.support.upstream import response, response_stream

BERLIN, PARIS, WHERE = "I live in Berlin.", "I live in Paris.", "Where do I live?"


@pytest.fixture
def api(stack):
    with stack.client("clients") as client:
        yield client


@pytest.fixture
def person():
    return uuid.uuid4().hex


@pytest.fixture
def key(api, person):
    return api.post("/keys/", json={"person": person}).json()["key"]


async def through_mcp(server, **options):
    from mcp import Client

    async with Client(server, **options) as client:

        async def call(name, **arguments):
            result = await client.call_tool(name, arguments)
            assert not result.is_error, result
            return result.content[0].text

        hints = {t.name: t.annotations.read_only_hint for t in (await client.list_tools()).tools}
        assert {name for name in hints if not hints[name]} == {"remember", "record", "forget"}
        assert "Nothing" in await call("recall", query=WHERE)
        await call("remember", text=BERLIN)
        assert f'It replaces "{BERLIN}"' in await call("remember", text=PARIS)
        recalled = await call("recall", query=WHERE)
        [id] = re.findall(r"Paris.*\d{4}-\d\d-\d\d.*\[id: (.+)\]", recalled)
        await call("forget", id=id)
        assert "Paris" not in await call("recall", query=WHERE)
        await call("record", messages=[{"role": "user", "content": "My sister lives in Lviv."}])
        overview = await call("overview")
        assert "Lviv" in overview
        assert "Paris" not in overview


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_mcps_client_over_http(stack, key, mode):
    from mcp.client.streamable_http import streamable_http_client

    async def run():
        headers = {"Authorization": f"Bearer {key}"}
        async with httpx2.AsyncClient(headers=headers, timeout=120, trust_env=False) as http:
            await through_mcp(
                streamable_http_client(f"{stack.url}/mcp", http_client=http), mode=mode
            )

    asyncio.run(run())


def test_mcps_client_over_stdio_with_nothing_else_running(stack):
    from mcp import StdioServerParameters

    program, *arguments = [*stack.command, "mcp", "--person", "ana"]
    env = stack.env | {"MEMOTIDE_HOME": str(stack.folder / "another home")}
    asyncio.run(through_mcp(StdioServerParameters(command=program, args=arguments, env=env)))


@pytest.mark.parametrize("kind", ["MemoryClient", "AsyncMemoryClient"])
def test_mem0s_client(stack, person, kind):
    import mem0
    from mem0.client.types import DeleteAllMemoryOptions
    from mem0.exceptions import MemoryNotFoundError, ValidationError

    with pytest.raises(ValueError, match="key is wrong"):
        getattr(mem0, kind)(api_key="wrong", host=f"{stack.url}/mem0")
    client = getattr(mem0, kind)(api_key=stack.key("clients"), host=f"{stack.url}/mem0")
    user = {"user_id": person}
    with asyncio.Runner() as runner:

        def call(name, *arguments, **options):
            result = getattr(client, name)(*arguments, **options)
            return runner.run(result) if asyncio.iscoroutine(result) else result

        [first] = call("add", BERLIN, metadata={"app": "chat"}, **user)["results"]
        assert (first["event"], first["metadata"]) == ("ADD", {"app": "chat"})
        turns = [{"role": "user", "content": PARIS}, {"role": "assistant", "content": "Noted."}]
        [second] = call("add", turns, run_id=person, **user)["results"]
        assert (second["event"], second["previous_memory"]) == ("UPDATE", BERLIN)
        id = second["id"]
        [found] = call("search", WHERE, filters=user, top_k=3)["results"]
        assert (found["id"], found["memory"]) == (id, PARIS)
        call("update", id, text=(lyon := "I live in Lyon."))
        assert call("get", id)["memory"] == lyon
        changes = [(entry["old_memory"], entry["new_memory"]) for entry in call("history", id)]
        assert changes == [(None, BERLIN), (BERLIN, PARIS), (PARIS, lyon)]
        assert person in [entity["name"] for entity in call("users")["results"]]
        with pytest.raises(ValidationError, match="categories: Memotide does not support"):
            call("search", WHERE, filters=user, categories=["home"])

        call("delete", id, delete_linked=True)
        for gone in (id, first["id"]):
            with pytest.raises(MemoryNotFoundError):
                call("get", gone)
        call("add", "Keeps bees", infer=False, agent_id="garden", **user)
        [kept] = call("get_all", filters={"AND": [user]}, page=1, page_size=5)["results"]
        assert (kept["memory"], kept["agent_id"]) == ("Keeps bees", "garden")
        call("delete_all", DeleteAllMemoryOptions(filters=user))
        assert call("get_all", filters=user)["count"] == 0


def through_a_model(stack, api, person, model, say):
    """`say` takes the person's words, and returns once the model has answered them."""

    def told_for(text):
        say(text)
        stack.settle(api)
        return str(model.requests[-1])

    told_for(BERLIN)
    told_for(PARIS)
    assert PARIS in told_for(WHERE)
    [memo] = api.get("/memos/", params={"person": person}).json()["results"]
    assert memo["text"] == PARIS
    api.delete(f"/memos/{memo['id']}/")
    assert "Paris" not in told_for("Remind me which city I am in?")


def test_openais_client_with_streamed_responses(stack, api, person, key, model):
    client = openai.OpenAI(base_url=f"{stack.url}/api/v1", api_key=key)
    assert [each.id for each in client.models.list()] == ["scripted"]
    model.script(response("Hello."))
    assert client.responses.create(model="any", input="Hi.").output_text == "Hello."
    model.default = response_stream("I ", "see.")

    def say(text):
        *deltas, last = client.responses.create(model="any", input=text, stream=True)
        assert "".join(event.delta for event in deltas) == last.response.output_text == "I see."

    through_a_model(stack, api, person, model, say)
    with pytest.raises(openai.NotFoundError, match="No such route: POST /api/v1/embeddings"):
        client.embeddings.create(model="any", input="Hi.")


def test_a_langgraph_agent_that_names_its_person_in_a_header(stack, api, person, model):
    from langchain_openai import ChatOpenAI
    from langgraph.graph import START, MessagesState, StateGraph

    llm = ChatOpenAI(
        model="any",
        base_url=f"{stack.url}/api/v1",
        api_key=stack.key("clients"),
        default_headers={"Memotide-Person": person, "Memotide-Scope": "agent"},
    )
    graph = StateGraph(MessagesState)
    graph.add_node("answer", lambda state: {"messages": [llm.invoke(state["messages"])]})
    agent = graph.add_edge(START, "answer").compile()
    model.default = "I see."

    def say(text):
        assert agent.invoke({"messages": [("user", text)]})["messages"][-1].content == "I see."

    through_a_model(stack, api, person, model, say)


def test_each_client_reports_the_limits_of_its_key(stack, api, person, model):
    import mem0
    from mcp import Client
    from mcp.client.streamable_http import streamable_http_client
    from mem0.exceptions import AuthenticationError

    def issue(**limits):
        return api.post("/keys/", json=limits).json()["key"]

    async def tool(key, name, **arguments):
        headers = {"Authorization": f"Bearer {key}"}
        async with (
            httpx2.AsyncClient(headers=headers, timeout=120, trust_env=False) as http,
            Client(streamable_http_client(f"{stack.url}/mcp", http_client=http)) as client,
        ):
            return (await client.call_tool(name, arguments)).content[0].text

    def chat(key):
        client = openai.OpenAI(base_url=f"{stack.url}/api/v1", api_key=key)
        client.responses.create(model="any", user=person, input=WHERE)

    def memory(key):
        return mem0.MemoryClient(api_key=key, host=f"{stack.url}/mem0")

    expired = issue(person=person, expires_at=str(datetime.now(UTC) + timedelta(seconds=4)))
    another, reader = issue(person="someone else"), issue(person=person, read_only=True)
    api.post("/memos/", json={"person": person, "text": PARIS})
    stack.settle(api)

    assert "Paris" in asyncio.run(tool(reader, "recall", query=WHERE))
    assert "Paris" not in asyncio.run(tool(another, "recall", query=WHERE))
    assert "read-only" in asyncio.run(tool(reader, "remember", text=BERLIN))
    for key, cause in ((another, "acts only as"), (reader, "read-only")):
        with pytest.raises(openai.PermissionDeniedError, match=cause):
            chat(key)
        with pytest.raises(AuthenticationError, match=cause):
            memory(key).add(BERLIN, user_id=person)

    headers = {"Authorization": f"Bearer {expired}"}
    wait_until(lambda: api.get("/memos/", headers=headers).is_error, "the key to expire")
    with pytest.raises(openai.AuthenticationError, match="expired"):
        chat(expired)
    with pytest.raises(ValueError, match="expired"):
        memory(expired)
    with pytest.raises(ExceptionGroup) as refusal:
        asyncio.run(tool(expired, "recall", query=WHERE))
    assert refusal.group_contains(Exception, match="expired")
    memos = api.get("/memos/", params={"person": person}).json()["results"]
    assert [memo["text"] for memo in memos] == [PARIS]
