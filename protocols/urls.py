from django.urls import include, path, re_path

from protocols.mcp.views import McpView
from protocols.mem0 import views

mem0 = [
    path("v1/ping/", views.PingView.as_view()),
    path("v1/entities/", views.EntitiesView.as_view()),
    path("v1/memories/", views.DeleteAllView.as_view()),
    path("v1/memories/<id:memo>/", views.MemoryView.as_view()),
    path("v1/memories/<id:memo>/history/", views.Mem0HistoryView.as_view()),
    path("v3/memories/", views.GetAllView.as_view()),
    path("v3/memories/add/", views.AddView.as_view()),
    path("v3/memories/search/", views.Mem0SearchView.as_view()),
    re_path("", views.UnsupportedView.as_view()),
]

urlpatterns = [
    # A redirect to either spelling would lose the body of a POST.
    re_path("^mcp/?$", McpView.as_view()),
    path("mem0/", include(mem0)),
]
