from urllib.parse import urlencode

from rest_framework.test import APIClient

from core.jobs import drain
from core.models import Job
from operations.keys.service import issue_key


class Api:
    """A workspace's view of the API. `expect` is the status; the answer comes back parsed."""

    def __init__(self, workspace, **limits):
        self.workspace = workspace
        self.key = issue_key(workspace=workspace, **limits)
        self.client = APIClient(headers={"Authorization": f"Bearer {self.key}"})

    def send(self, method, path, body=None, expect=None):
        path = path if path.startswith("http") else f"/api/v1{path}"
        extra = {} if body is None else {"data": body, "format": "json"}
        response = getattr(self.client, method)(path, **extra)
        assert response.status_code in ([expect] if expect else range(200, 300)), response.content
        return response.json() if response.content else None

    def get(self, path, expect=None, **query):
        return self.send("get", f"{path}?{urlencode(query)}" if query else path, expect=expect)

    def post(self, path, body=None, expect=None):
        return self.send("post", path, body, expect)

    def patch(self, path, body, expect=None):
        return self.send("patch", path, body, expect)

    def put(self, path, body=None, expect=None):
        return self.send("put", path, body, expect)

    def delete(self, path, expect=None):
        return self.send("delete", path, expect=expect)

    def session(self, id, *people, kind="chat", **fields):
        body = {"id": id, "kind": kind, **({"people": people} if people else {}), **fields}
        return self.post("/sessions/", body)

    def thread(self, id, session, message):
        root = {"session": session, "message": message}
        return self.post("/sessions/", {"id": id, "branched_from": root})

    def store(self, person, text, session="s1", expect=None, **fields):
        body = {"session": session, "messages": [{"person": person, "text": text, **fields}]}
        answer = self.post("/messages/", body, expect)
        return answer if expect else answer["messages"][0]["id"]

    def say(self, person, text, session="s1", **fields):
        """Store a message, run its jobs and return its id."""
        id = self.store(person, text, session, **fields)
        self.settle()
        return id

    def remember(self, person, text, **fields):
        """Write a memo, run its jobs and return the decision."""
        decision = self.post("/memos/", {"person": person, "text": text, **fields})
        self.settle()
        return decision

    def memos(self, person=None, **filters):
        return self.get("/memos/", **({"person": person} if person else {}), **filters)["results"]

    def texts(self, person=None, **filters):
        return [memo["text"] for memo in self.memos(person, **filters)]

    def settle(self):
        drain()
        assert not list(Job.objects.exclude(error="").values_list("kind", "error"))
