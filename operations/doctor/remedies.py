"""What to do about a model server's fault, found by the words in which Memotide reports it."""

from django.conf import settings

DOWNLOAD = "Check the network or HTTPS_PROXY, and that the model's name is right."
STRONGER = "Use a stronger model. Until then, the local engine does this step."
REMEDIES = {
    "OPENAI_API_KEY": "Set OPENAI_API_KEY to a key for the server at OPENAI_BASE_URL.",
    "out of credit": "Add credit to the account.",
    "could not be reached": "Start the model server, or mend OPENAI_BASE_URL.",
    "answered 404": "Most addresses end in /v1. The server's /models lists the names it takes.",
    "answered 429": "Wait, or have the account's rate limit raised.",
    "MEMOTIDE_LLM_EXTRA": "Take that field out of MEMOTIDE_LLM_EXTRA.",
    "in time": "Raise llm.timeout_seconds in the policy, or use a faster model.",
    "cut off": "Turn reasoning off with MEMOTIDE_LLM_EXTRA, or raise llm.reply_tokens.",
    "cap": "Raise llm.daily_calls or llm.daily_tokens in the policy.",
    "no valid answer": STRONGER,
    "bear out": STRONGER,
}
LONGEST = 300


def remedy_for(cause: object) -> str:
    found = (remedy for words, remedy in REMEDIES.items() if words in str(cause))
    return next(found, "Look in the model server's own log or status page.")


def with_servers_words(error: Exception) -> str:
    """Only made-up text was sent, but a server may quote the key back."""
    said = " ".join(getattr(error, "server_said", "").split())
    said = said.replace(settings.OPENAI_API_KEY, "[key]") if settings.OPENAI_API_KEY else said
    return f"{error} It said: {said[:LONGEST]}" if said else str(error)
