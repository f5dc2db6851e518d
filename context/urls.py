from django.urls import path

from context.api.views import ContextView
from context.chat.views import ChatCompletionsView

urlpatterns = [
    path("context/", ContextView.as_view()),
    # OpenAI's clients send no trailing slash.
    path("chat/completions", ChatCompletionsView.as_view()),
]
