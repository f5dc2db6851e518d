from django.urls import include, path

from memory.api import history, memos, overview

urlpatterns = [
    path("memos/", memos.MemosView.as_view()),
    path("memos/<id:memo>/", memos.MemoView.as_view()),
    path("memos/<id:memo>/history/", history.HistoryView.as_view()),
    path("people/<id:person>/overview/", overview.OverviewView.as_view()),
    path("", include("memory.search.urls")),
]
