from django.urls import path

from playbooks.api import bullets, feedback, playbooks

urlpatterns = [
    path("context/<id:context>/feedback/", feedback.FeedbackView.as_view()),
    path("people/<id:person>/playbook/", playbooks.PlaybookView.as_view()),
    path("people/<id:person>/playbook/evolve/", playbooks.EvolveView.as_view()),
    path("people/<id:person>/playbook/rollback/", playbooks.RollbackView.as_view()),
    path("people/<id:person>/playbook/versions/", playbooks.VersionsView.as_view()),
    path("people/<id:person>/playbook/versions/<int:version>/", playbooks.VersionView.as_view()),
    path("people/<id:person>/playbook/bullets/", bullets.BulletsView.as_view()),
    path("people/<id:person>/playbook/bullets/<id:bullet>/", bullets.BulletView.as_view()),
]
