from config.settings import *  # noqa: F403

# The real broker would point at the real database. In-process tests call drain() instead.
DRAMATIQ_BROKER = {"BROKER": "dramatiq.brokers.stub.StubBroker", "OPTIONS": {}, "MIDDLEWARE": []}

MEMOTIDE_EMBEDDER = "local:Xenova/all-MiniLM-L6-v2"
MEMOTIDE_LLM_MODEL = OPENAI_BASE_URL = OPENAI_API_KEY = ""
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
MEMOTIDE_LLM_EXTRA = {}
