from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from conversations.models import Person
from operations.admin.access import operator
from operations.admin.pages import attempt, done, needs, posted, show
from operations.admin.playbooks.forms import BulletForm
from playbooks import services
from playbooks.models import StoredPlaybook

may_edit = needs("playbooks.change_storedplaybook")


@may_edit
def add(request: HttpRequest, person: Person) -> HttpResponse:
    form = BulletForm(posted(request))
    if form.is_valid():
        with attempt(form):
            bullet = form.bullet(person)
            _, is_new = services.add_bullet(
                person=person, bullet=bullet, operator=operator(request)
            )
            outcome = (
                "Added the bullet." if is_new else "Saved it over the bullet that did the same."
            )
            return done(request, StoredPlaybook.objects.get(person=person), outcome)
    return show(request, "playbooks/bullet", "New bullet", person, form=form)


@may_edit
def edit(request: HttpRequest, playbook: StoredPlaybook, id: str) -> HttpResponse:
    if (old := next((bullet for bullet in playbook.bullets if bullet.id == id), None)) is None:
        raise Http404
    form, person = BulletForm(posted(request), old), playbook.person
    if form.is_valid():
        with attempt(form):
            bullet = form.bullet(person)
            services.replace_bullet(person=person, id=id, bullet=bullet, operator=operator(request))
            return _done_if_changed(request, playbook, "Saved the bullet.")
    return show(request, "playbooks/bullet", "Edit a bullet", playbook, form=form)


@require_POST
@may_edit
def remove(request: HttpRequest, playbook: StoredPlaybook, id: str) -> HttpResponse:
    services.remove_bullet(person=playbook.person, id=id, operator=operator(request))
    return done(request, playbook, "Removed the bullet. The version before still has it.")


@require_POST
@may_edit
def rollback(request: HttpRequest, playbook: StoredPlaybook, number: int) -> HttpResponse:
    services.roll_back(person=playbook.person, version=number, operator=operator(request))
    return _done_if_changed(request, playbook, f"Rolled back to version {number}.")


def _done_if_changed(request: HttpRequest, playbook: StoredPlaybook, what: str) -> HttpResponse:
    unchanged = StoredPlaybook.objects.filter(pk=playbook.pk, bullet_data=playbook.bullet_data)
    return done(request, playbook, "" if unchanged.exists() else what)
