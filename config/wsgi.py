import os

from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

from config.chunked import accept_chunked_bodies

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
application = accept_chunked_bodies(get_wsgi_application())

from config.logs import log_uncaught_errors  # noqa: E402
from config.warm_up import load_embedder  # noqa: E402

log_uncaught_errors()
get_resolver().check()
load_embedder()
