import os
from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext
import environ

from config.admin_settings import *  # noqa: F403
from config.connections import database_setting
from config.environment import json_object
from config.launcher.database import EmbeddedDatabase
from config.launcher.secrets import secret_key
from core import folders

django_stubs_ext.monkeypatch()
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

env = environ.Env()
CONFIG_DIR = Path(__file__).resolve().parent
# A wheel carries templates/ and static/ inside this package.
ASSETS_DIR = CONFIG_DIR if (CONFIG_DIR / "templates").is_dir() else CONFIG_DIR.parent

SECRET_KEY = env.str("MEMOTIDE_SECRET_KEY", "") or secret_key()

MEMOTIDE_URL = env.str("MEMOTIDE_URL", "").rstrip("/")
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]", *env.list("MEMOTIDE_ALLOWED_HOSTS", default=[])]
if public_host := urlsplit(MEMOTIDE_URL).hostname:
    ALLOWED_HOSTS.append(public_host)
    CSRF_TRUSTED_ORIGINS = [MEMOTIDE_URL]
if MEMOTIDE_URL.startswith("https://"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

MEMOTIDE_METRICS_KEY = env.str("MEMOTIDE_METRICS_KEY", "")
MEMOTIDE_EMBEDDER = env.str("MEMOTIDE_EMBEDDER", "") or "local:Xenova/all-MiniLM-L6-v2"
MEMOTIDE_LLM_MODEL = env.str("MEMOTIDE_LLM_MODEL", "")
MEMOTIDE_LLM_EXTRA = json_object("MEMOTIDE_LLM_EXTRA")
OPENAI_BASE_URL = env.str("OPENAI_BASE_URL", "").strip()
OPENAI_API_KEY = env.str("OPENAI_API_KEY", "").strip()

INSTALLED_APPS = [
    "unfold",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.contrib.postgres",
    "axes",
    "django_dramatiq",
    "rest_framework",
    "rest_framework_api_key",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "config",
    "core",
    "conversations",
    "memory",
    "playbooks",
    "context",
    "protocols",
    "operations",
]

MIDDLEWARE = [
    "operations.monitoring.health.answer_probes",
    "operations.monitoring.latency.time_requests",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "config.urls"
STATIC_URL = "static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
# Files are served from where they are installed, so there is no collectstatic step.
WHITENOISE_USE_FINDERS = True
TIME_ZONE = "UTC"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["core.templatetags.prompts"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]

EMBEDDED_DATABASE_HOME = None if env.str("DATABASE_URL", "") else folders.home()
DATABASE_URL = env.str("DATABASE_URL", "") or EmbeddedDatabase(folders.home()).url
# A request keeps its connection while it waits for a remote model, so more are needed then.
uses_remote_models = bool(MEMOTIDE_LLM_MODEL) or MEMOTIDE_EMBEDDER.startswith("openai:")
DATABASES = {"default": database_setting(DATABASE_URL, pool_size=32 if uses_remote_models else 6)}

MEMOTIDE_BROKER_URL = env.str("MEMOTIDE_BROKER_URL", "") or DATABASE_URL
DRAMATIQ_BROKER = {
    "BROKER": "config.connections.broker",
    "OPTIONS": {"url": MEMOTIDE_BROKER_URL},
    "MIDDLEWARE": ["django_dramatiq.middleware.DbConnectionsMiddleware", "core.middleware.Ticker"],
}

AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"private": {"()": "config.logs.PrivateFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "private"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        # A refusal is the client's to read, and the metrics count it.
        "django.request": {"level": "ERROR"},
        "django.security.DisallowedHost": {"level": "CRITICAL"},
        # It warns on every HEAD, since Django leaves it to the server to drop the body.
        "gunicorn.http.wsgi": {"level": "ERROR"},
        # It reports every attempt to reconnect; the request or job that fails says it once.
        "psycopg.pool": {"level": "ERROR"},
    },
}

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "core.api.schema.Schema",
    "EXCEPTION_HANDLER": "core.api.errors.exception_handler",
    "URL_FORMAT_OVERRIDE": None,
}

SPECTACULAR_SETTINGS = {
    "TITLE": "Memotide",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_INCLUDE_SCHEMA": False,
    # The default hook is left out, so choices stay inline: many
    # fields share a name, such as `kind`, but not their values.
    "POSTPROCESSING_HOOKS": ["operations.reference.teach"],
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "defaultModelsExpandDepth": 0},
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}
