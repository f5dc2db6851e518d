"""The reference is tried as a reader would try it: from the served file, from the top down."""

import re
from urllib.parse import urlencode

import pytest
import yaml

from core.api import WorkspaceView
from tests.support.upstream import completion
from tests.support.upstream import response as model_response

UNTAUGHT = "Add the route to operations/reference/guide.toml."


@pytest.fixture
def operations(client, db):
    """Each with its method and path, in the order in which the page shows them."""
    schema = yaml.safe_load(client.get("/api/schema/").content)
    assert "Authorize" in schema["info"]["description"]
    tags = [tag["name"] for tag in schema["tags"]]
    listed = [
        (method, path.removeprefix("/api/v1"), operation)
        for path, methods in schema["paths"].items()
        for method, operation in methods.items()
    ]
    assert {each[2]["tags"][0] for each in listed} == set(tags), UNTAUGHT
    return sorted(listed, key=lambda each: tags.index(each[2]["tags"][0]))


def test_every_operation_has_a_summary_of_its_own_and_every_body_an_example(operations):
    summaries = [operation.get("summary") for *_, operation in operations]

    assert all(summaries), UNTAUGHT
    assert len(set(summaries)) == len(summaries) > 40
    for _, path, operation in operations:
        assert operation.get("description") != WorkspaceView.__doc__
        for content in operation.get("requestBody", {}).get("content", {}).values():
            assert content.get("example"), path


def test_every_example_succeeds(operations, api, upstream):
    upstream.script(completion("Try a risotto."), model_response("Try figs."))
    loose = api.store("ana", "I took up running.", session=None)
    answers = {"POST /messages/ with no session": {"id": loose}}

    for method, path, operation in operations:
        given = {"path": {}, "query": {}, "header": {}}
        for parameter in operation.get("parameters", []):
            if source := re.match(r"The `id` that `(.+)`", parameter.get("description", "")):
                given["path"][parameter["name"]] = answers[source[1]]["id"]
            elif "example" in parameter:
                given[parameter["in"]][parameter["name"]] = parameter["example"]
        # With no worker to wait for, the jobs are run after each request.
        given["query"].pop("wait", None)
        url = f"/api/v1{path.format(**given['path'])}?{urlencode(given['query'])}"
        content = operation.get("requestBody", {}).get("content", {})
        body = content.get("application/json", {}).get("example")
        response = getattr(api.client, method)(url, body, format="json")
        assert 200 <= response.status_code < 300, (method, path, response.getvalue())
        if method == "post":
            answers[f"POST {path}"] = response.json()
        api.settle()

    assert "peanuts" in answers["POST /context/"]["block"]
    assert "peanuts" in answers["POST /search/"]["results"][0]["text"]
