import pytest
from django.db import DataError, connection
from django.db.models import F, Q

from conversations.audiences import ANY_READERS, Readers, audience_of
from conversations.models import Audience, Person
from core.prepared import AnyOf, Param, Prepared, fetch, prepared


@pytest.fixture
def people(workspace):
    return [
        Person.objects.create(workspace=workspace, external_id=name, preferences={"pace": name})
        for name in ("ana", "100%s", "o'brien")
    ]


def test_it_gives_what_the_queryset_would(workspace, people, django_assert_num_queries):
    rows = Person.objects.filter(AnyOf(F("external_id"), Param("names"))).order_by("pk")
    query = Prepared(rows.select_related("workspace").annotate(first=Q(pk=Param("first"))))

    with django_assert_num_queries(1):
        found = query.all(names=["100%s", "o'brien", "nobody"], first=people[1].pk)
        seen = [(person.preferences, person.workspace.name, person.first) for person in found]

    assert found == people[1:]
    assert seen == [({"pace": "100%s"}, "ours", True), ({"pace": "o'brien"}, "ours", False)]


def test_constants_stay_values(people):
    odd = Q(external_id__contains="%s") | Q(external_id="o'brien")
    query = Prepared(Person.objects.filter(odd).order_by("pk").values_list("external_id"))

    assert query.all() == [("100%s",), ("o'brien",)]


def test_the_statement_is_kept_and_its_answer_is_not(people):
    built = []

    @prepared
    def named():
        built.append(True)
        return Person.objects.filter(external_id=Param("name"))

    assert [named().first(name="ana") for _ in range(3)] == [people[0]] * 3
    people[0].delete()

    assert named().first(name="ana") is None
    assert len(built) == 1
    kept = "SELECT statement FROM pg_prepared_statements WHERE statement LIKE %(like)s"
    assert fetch(kept, {"like": '%"external_id" = ($1)'})


def test_visibility_is_the_same_when_prepared(workspace, people):
    groups = [None, people[:1], people[:2], people[1:], people]
    for group in groups:
        audience_of(workspace, group)
    query = Prepared(Audience.objects.visible_to(ANY_READERS))

    for group in groups:
        readers = Readers.of(workspace, group) if group else Readers(workspace)
        assert set(query.all(**readers.params)) == set(Audience.objects.visible_to(readers))


@pytest.mark.django_db(transaction=True)
def test_settings_end_with_their_statement_even_if_it_fails():
    asked, off = "SELECT current_setting('enable_seqscan')", {"enable_seqscan": "off"}

    assert fetch(asked, {}, off) == [("off",)]
    with pytest.raises(DataError):
        fetch("SELECT 1 / %(zero)s", {"zero": 0}, off)

    assert fetch(asked, {}) == [("on",)]
    assert not connection.needs_rollback
