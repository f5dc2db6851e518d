from django.urls import path

from context.api.views import ContextView

urlpatterns = [path("context/", ContextView.as_view())]
