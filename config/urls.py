from django.contrib import admin
from django.urls import URLPattern, URLResolver, include, path, re_path
from django.views.generic import RedirectView
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerView

from core.api.errors import unknown_route
from operations.monitoring.views import MetricsView

api: list[URLPattern | URLResolver] = [
    path("", include("conversations.urls")),
    path("", include("memory.urls")),
    path("", include("context.urls")),
    path("", include("playbooks.urls")),
    path("", include("operations.urls")),
    re_path("", unknown_route),
]

urlpatterns = [
    path("", RedirectView.as_view(url="/admin/")),
    path("metrics", MetricsView.as_view()),
    path("admin/", admin.site.urls),
    path("api/schema/", SpectacularAPIView.as_view(), name="schema"),
    path("api/docs/", SpectacularSwaggerView.as_view(url_name="schema")),
    path("api/v1/", include(api)),
    path("", include("protocols.urls")),
]

handler400 = "config.error_pages.bad_request"
handler404 = "config.error_pages.not_found"
handler500 = "config.error_pages.server_error"
