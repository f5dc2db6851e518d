"""A scripted loopback server that stands in for an OpenAI-compatible endpoint."""

import json
import threading
from collections import deque
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Raw:
    """An HTTP answer. The body is JSON, or with a 200 a list of chunks to stream."""

    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)


HANG = object()


def completion(content, finish_reason="stop", **message):
    choice = {"role": "assistant", "content": content, **message}
    return Raw(
        {
            "id": "scripted",
            "object": "chat.completion",
            "created": 0,
            "model": "scripted",
            "choices": [{"index": 0, "message": choice, "finish_reason": finish_reason}],
            "usage": {"prompt_tokens": 7, "completion_tokens": 3, "total_tokens": 10},
        }
    )


def response(text=None, *items, id="resp_1", status="completed"):
    """An answer of the Responses protocol."""
    content = [{"type": "output_text", "text": text, "annotations": []}]
    message = {"type": "message", "id": "msg_1", "role": "assistant", "content": content}
    output = [*items, *([message] if text else [])]
    return Raw({"id": id, "object": "response", "status": status, "error": None, "output": output})


def response_stream(*parts, status="completed"):
    deltas = [{"type": "response.output_text.delta", "delta": part} for part in parts]
    whole = response("".join(parts), status=status).body
    return Raw([*deltas, {"type": f"response.{status}", "response": whole}])


def failure(status):
    return Raw({"error": {"message": "scripted failure", "type": "server_error"}}, status)


class ScriptedUpstream:
    """Answers with the scripted replies in order, then with `default`.

    A reply is the model's text, a dict for it to write as JSON, a Raw, HANG, or a function from
    the request's body to one of those.
    """

    def __init__(self):
        self.requests = []
        self.paths = []
        self.replies = deque()
        self.default = failure(500)
        self.closing = threading.Event()
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.upstream = self
        self.url = f"http://127.0.0.1:{self.server.server_port}/v1"
        threading.Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()

    def script(self, *replies):
        self.replies.extend(replies)

    def answer(self, request):
        self.requests.append(request)
        reply = self.replies.popleft() if self.replies else self.default
        reply = reply(request) if callable(reply) else reply
        if reply is HANG:
            self.closing.wait(60)
            return failure(504)
        if isinstance(reply, Raw):
            return reply
        return completion(reply if isinstance(reply, str) else json.dumps(reply))

    def close(self):
        self.closing.set()
        self.server.shutdown()
        self.server.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.upstream.paths.append(self.path)
        self.reply(self.server.upstream.answer(request))

    def do_GET(self):
        models = {"object": "list", "data": [{"id": "scripted", "object": "model"}]}
        self.reply(Raw(models) if self.path == "/v1/models" else failure(404))

    def reply(self, reply):
        streamed = isinstance(reply.body, list) and reply.status == 200
        parts = [json.dumps(reply.body)]
        if streamed:
            parts = [f"data: {data}\n\n" for data in [*map(json.dumps, reply.body), "[DONE]"]]
        try:
            self.send_response(reply.status)
            self.send_header(
                "Content-Type", "text/event-stream" if streamed else "application/json"
            )
            for header in reply.headers.items():
                self.send_header(*header)
            self.end_headers()
            for part in parts:
                self.wfile.write(part.encode())
        except OSError:
            pass  # The client gave up, as it should with a reply that hangs.

    def log_message(self, *args):
        pass
