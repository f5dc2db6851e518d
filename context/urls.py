from django.urls import path

from context.api.views import ContextView
from context.chat.views import ChatCompletionsView, ModelsView, ResponsesView

urlpatterns = [
    path("context/", ContextView.as_view()),
    # OpenAI's clients send no trailing slash.
    path("chat/completions", ChatCompletionsView.as_view()),
    path("responses", ResponsesView.as_view()),
    path("models", ModelsView.as_view()),
]
