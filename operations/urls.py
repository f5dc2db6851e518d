from django.urls import path

from operations.exporting.views import PersonExportView
from operations.status import StatusView

urlpatterns = [
    path("status/", StatusView.as_view()),
    path("people/<id:person>/export/", PersonExportView.as_view()),
]
