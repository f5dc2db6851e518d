"""Each provider's habits, from its docs and public reports, in front of a scripted answer.

A habit takes a request, and returns the refusal that its server would send or None.
"""

from tests.support.upstream import Raw

# The local engine keeps the first sentence and cannot read the second, so the LLM is asked.
IN_DOUBT = "I'm allergic to penicillin. Mbwa wangu anaitwa Simba na anapenda kukimbia."
MISTRAL_FIELDS = {"model", "messages", "max_tokens", "response_format", "stream", "temperature"}


def refusal(message, status=400, **fields):
    return Raw({"error": {"message": message, "type": "invalid_request_error", **fields}}, status)


def gemini_error(status, message, **fields):
    return Raw([{"error": {"code": status, "message": message, **fields}}], status)


def mistral_error(status, message, **headers):
    body = {"object": "error", "message": message, "type": "invalid_request_error", "code": None}
    return Raw(body, status, headers)


def openai(request):
    if "max_tokens" in request:
        message = "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."
        return refusal(message, param="max_tokens")
    return None


def anthropic(request):
    wanted = request.get("response_format")
    if wanted and wanted["type"] != "json_schema":
        return refusal("response_format.type: Input should be 'json_schema'")
    if wanted and not wanted["json_schema"].get("strict"):
        return refusal("response_format.json_schema.strict: Field required")
    if wanted and wanted["json_schema"]["schema"].get("additionalProperties") is not False:
        return refusal("response_format.json_schema.schema: additionalProperties must be false")
    return None


def mistral(request):
    if extra := sorted(request.keys() - MISTRAL_FIELDS):
        detail = [{"type": "extra_forbidden", "loc": ["body", name]} for name in extra]
        return mistral_error(422, {"detail": detail})
    return None


def qwen(request):
    if any(message["role"] == "system" for message in request["messages"][1:]):
        return refusal("System message must be at the beginning.")
    return None


def gemma_2(request):
    if any(message["role"] == "system" for message in request["messages"]):
        return Raw({"object": "error", "message": "System role not supported", "code": 400}, 400)
    return None


def json_mode_only(request):
    if request.get("response_format", {}).get("type") == "json_schema":
        return refusal("This response_format type is unavailable now")
    return None


def small_window(request):
    if {"max_tokens", "max_completion_tokens"} & request.keys():
        return refusal("'max_tokens' or 'max_completion_tokens' is too large: 4000.")
    return None


def serving(habit, answer):
    return lambda request: habit(request) or answer
