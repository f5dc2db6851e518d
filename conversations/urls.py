from django.urls import path

from conversations.api import messages, people, sessions, summaries

urlpatterns = [
    path("messages/", messages.MessagesView.as_view()),
    path("sessions/", sessions.SessionsView.as_view()),
    path("sessions/<id:session>/", sessions.SessionView.as_view()),
    path("sessions/<id:session>/people/<id:person>/", sessions.SessionPersonView.as_view()),
    path("sessions/<id:session>/messages/", messages.SessionMessagesView.as_view()),
    path("sessions/<id:session>/messages/<id:message>/", messages.SessionMessageView.as_view()),
    path("sessions/<id:session>/summary/", summaries.SummaryView.as_view()),
    path("people/", people.PeopleView.as_view()),
    path("people/<id:person>/", people.PersonView.as_view()),
    path("people/<id:person>/health/<str:day>/", people.HealthView.as_view()),
    path("people/<id:person>/moods/", people.MoodsView.as_view()),
    path("people/<id:person>/messages/", messages.LooseMessagesView.as_view()),
    path("people/<id:person>/messages/<id:message>/", messages.LooseMessageView.as_view()),
]
