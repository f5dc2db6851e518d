from django.urls import path

from operations.status import StatusView

urlpatterns = [path("status/", StatusView.as_view())]
