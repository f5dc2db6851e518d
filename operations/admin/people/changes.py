from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from conversations.api.person_serializers import ProfileSerializer
from conversations.models import Person
from conversations.services import erase_person, update_person
from operations.admin.access import READ_PRIVATE, may_read_private
from operations.admin.forms import as_the_api_would
from operations.admin.pages import attempt, done, log, needs, posted, show
from operations.admin.people.forms import EraseForm, ProfileForm
from operations.exporting import export_response
from operations.templatetags.links import list_url


@needs("conversations.change_person")
def edit(request: HttpRequest, person: Person) -> HttpResponse:
    form = ProfileForm(posted(request), person, health=may_read_private(request))
    if form.is_valid():
        with attempt(form):
            changes = as_the_api_would(ProfileSerializer, form.profile, person.workspace)
            update_person(workspace=person.workspace, id=person.external_id, **changes)
            return done(request, person, "Saved the profile." if form.has_changed() else "")
    return show(request, "sections", "Edit", person, form=form)


@require_POST
@needs(READ_PRIVATE)
def export(request: HttpRequest, person: Person) -> HttpResponseBase:
    log(request, Person, person.pk, "Exported the person.")
    return export_response(workspace=person.workspace, person=person)


@needs("conversations.delete_person")
def erase(request: HttpRequest, person: Person) -> HttpResponse:
    form, key = EraseForm(posted(request), person), person.pk
    if not form.is_valid():
        return show(request, "people/erase", "Erase", person, person=person, form=form)
    erase_person(person=person)
    log(request, Person, key, "Erased the person.")
    messages.success(request, "Erased the person.")
    return redirect(list_url(Person))
