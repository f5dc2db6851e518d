from django.contrib.auth.models import Permission, User
from django.test import Client

from operations.admin.accounts import PERMISSIONS

PRIVATE = "read_private_transcripts"


def hire(name, workspace, permissions=()):
    user = User.objects.create_user(name, password="a long password", is_staff=True)
    user.workspaces.add(workspace)
    user.user_permissions.set(Permission.objects.filter(codename__in=permissions))
    return user


def hire_curator(name, workspace, without=()):
    return hire(name, workspace, PERMISSIONS.keys() - set(without))


class Staff:
    """Someone logged in to the admin. Pages come back as text, after any redirect."""

    def __init__(self, user):
        self.user = user
        self.client = Client()
        self.client.force_login(user)

    def read(self, url, expect=200, **query):
        return self._text(self.client.get(url, query or None, follow=True), expect)

    def submit(self, url, expect=200, **data):
        return self._text(self.client.post(url, data, follow=True), expect)

    def edit(self, url, **changes):
        """Submit the page's form as a browser would, with only these fields changed."""
        return self.submit(url, **self.form_data(url) | changes)

    def form_data(self, url):
        context = self.client.get(url).context
        form = context["adminform"].form if "adminform" in context else context["form"]
        values = {field: "" if field.value() is None else field.value() for field in form}
        shown = {field.html_name: value for field, value in values.items() if value is not False}
        return shown | {field.html_initial_name: value for field, value in values.items()}

    def _text(self, response, expect):
        assert response.status_code == expect, response.request["PATH_INFO"]
        return response.getvalue().decode()
