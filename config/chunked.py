"""Django reads a body of undeclared length as empty, and many HTTP clients send such bodies."""

import sys
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

API_PATHS = ("/api/", "/mcp", "/mem0/")


def accept_chunked_bodies(application: WSGIApplication) -> WSGIApplication:
    def wrapper(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        is_chunked = "chunked" in environ.get("HTTP_TRANSFER_ENCODING", "").lower()
        is_api = environ["PATH_INFO"].startswith(API_PATHS)
        if is_chunked and is_api and environ.get("wsgi.input_terminated"):
            # The server marks the end, and the API's parser stops at the workspace's limit.
            environ["CONTENT_LENGTH"] = str(sys.maxsize)
        return application(environ, start_response)

    return wrapper
