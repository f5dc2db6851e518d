from typing import Any

from django.conf import settings
from django.core.checks import CheckMessage, Error, register


@register()
def check_llm(**kwargs: Any) -> list[CheckMessage]:
    if settings.MEMOTIDE_LLM_MODEL and not (settings.OPENAI_API_KEY or settings.OPENAI_BASE_URL):
        return [
            Error(
                "MEMOTIDE_LLM_MODEL is set, but there is no endpoint to call.",
                hint="Set OPENAI_API_KEY, or OPENAI_BASE_URL for a server that needs no key.",
                id="core.E001",
            )
        ]
    return []


@register()
def check_embedder(**kwargs: Any) -> list[CheckMessage]:
    provider, _, name = settings.MEMOTIDE_EMBEDDER.partition(":")
    if provider not in ("local", "openai") or not name:
        return [
            Error(
                f"MEMOTIDE_EMBEDDER is {settings.MEMOTIDE_EMBEDDER!r}.",
                hint="Write it as local:NAME or openai:NAME.",
                id="core.E002",
            )
        ]
    return []
