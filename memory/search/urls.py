from django.urls import path

from memory.search.views import SearchView

urlpatterns = [path("search/", SearchView.as_view(), name="search")]
