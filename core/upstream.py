"""The OpenAI-compatible endpoint behind the LLM engine, remote embeddings and chat."""

import functools

import openai
from django.conf import settings


def openai_client() -> openai.OpenAI:
    return _client(settings.OPENAI_BASE_URL, settings.OPENAI_API_KEY)


@functools.cache
def _client(base_url: str, api_key: str) -> openai.OpenAI:
    # The SDK's own retries would escape the daily cap and the deadlines.
    return openai.OpenAI(base_url=base_url or None, api_key=api_key or "none", max_retries=0)


def describe_failure(error: BaseException) -> str:
    """The cause without the response's body, which may quote the prompt or the key."""
    if isinstance(error, openai.APIStatusError):
        return f"answered {error.status_code}"
    if isinstance(error, openai.APITimeoutError):
        return "did not answer in time"
    return "could not be reached"
