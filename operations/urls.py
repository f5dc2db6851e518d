from django.urls import path

from operations.exporting.views import PersonExportView
from operations.keys.views import KeysView, KeyView
from operations.status import StatusView

urlpatterns = [
    path("status/", StatusView.as_view()),
    path("keys/", KeysView.as_view()),
    path("keys/<id:key>/", KeyView.as_view()),
    path("people/<id:person>/export/", PersonExportView.as_view()),
]
