"""Who may see what. The visibility rule is `AudienceQuerySet.including`, and nothing else."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Self, TypeVar

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.db.models import Q

from conversations.models.people import Person
from core.models import Workspace
from core.prepared import Param

Row = TypeVar("Row", bound=models.Model)


@dataclass(frozen=True)
class Readers:
    """Those who will read a reply: the keys of some people, or None for the whole workspace."""

    workspace: Workspace
    people: frozenset[int] | None = None
    names: tuple[str, ...] = ()
    #: What they are working on. It narrows what is recalled, and has no part in what is visible.
    scope: str | None = None

    def __post_init__(self) -> None:
        # "All of them may see it" would be true of everything.
        if self.people is not None and not self.people:
            raise ValueError("Readers cannot be nobody.")

    @classmethod
    def of(cls, workspace: Workspace, people: Iterable[Person]) -> Self:
        names = {person.pk: person.external_id for person in people}
        return cls(workspace, frozenset(names), tuple(sorted(names.values())))

    def within(self, scope: str | None) -> Self:
        return replace(self, scope=scope or None)

    @property
    def label(self) -> str | list[str]:
        return "workspace" if self.people is None else list(self.names)

    @property
    def params(self) -> dict[str, Any]:
        """Their values, for a prepared query that was written for `ANY_READERS`."""
        people = None if self.people is None else list(self.people)
        return {"workspace": self.workspace.pk, "people": people, "scope": self.scope}

    def are_only(self, person: Person | None) -> bool:
        """Whether what is private to this person, such as their profile, may be used."""
        return person is not None and self.people == {person.pk}


class AnyReaders:
    """Stands in for readers in a prepared query."""

    scope = Param("scope")
    # No array contains NULL, so the rule holds for the whole workspace too.
    params: dict[str, Any] = {"workspace": Param("workspace"), "people": Param("people")}


ANY_READERS = AnyReaders()


class AudienceQuerySet(models.QuerySet["Audience"]):
    def including(self, workspace: int | Param, people: list[int] | Param | None) -> Self:
        """Audiences that hold every one of these people; None stands for the whole workspace."""
        rule = Q(people__isnull=True)
        if people is not None:
            rule |= Q(people__contains=people)
        return self.filter(rule, workspace=workspace)

    def visible_to(self, readers: Readers | AnyReaders) -> Self:
        return self.including(readers.params["workspace"], readers.params["people"])


class Audience(models.Model):
    """The whole workspace, or a fixed set of people. Who is in it never changes."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="audiences")
    people = ArrayField(
        models.BigIntegerField(), null=True, help_text="Sorted keys; null is the whole workspace."
    )
    names = ArrayField(
        models.CharField(max_length=255), default=list, help_text="Their ids, less the erased."
    )
    fingerprint = models.CharField(max_length=32, help_text="Too many keys would not fit an index.")

    objects = AudienceQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["workspace", "fingerprint"], name="audience_is_unique")
        ]
        indexes = [
            GinIndex(fields=["people"], name="audience_people", fastupdate=False),
            models.Index(
                fields=["workspace"], condition=Q(people__isnull=True), name="audience_of_everyone"
            ),
        ]

    def __str__(self) -> str:
        return "workspace" if self.people is None else ", ".join(self.names)

    @property
    def label(self) -> str | list[str]:
        return "workspace" if self.people is None else self.names

    def covers(self, other: "Audience | Readers") -> bool:
        """The rule for rows already loaded: may all of `other` see what this audience sees?"""
        if self.people is None:
            return True
        return other.people is not None and set(other.people) <= set(self.people)


class VisibleQuerySet(models.QuerySet[Row]):
    """For every model that has an `audience`."""

    def visible_to(self, readers: Readers | AnyReaders) -> Self:
        return self.filter(audience__in=Audience.objects.visible_to(readers))
