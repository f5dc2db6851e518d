from django.conf import settings
from django.db import models
from pydantic import ValidationError
from rest_framework_api_key.models import AbstractAPIKey, BaseAPIKeyManager

from core.errors import Forbidden
from core.policy import Policy
from core.policy.overrides import within_range
from core.prepared import Param, prepared

DEFAULT_POLICY = Policy()


class WorkspaceManager(models.Manager["Workspace"]):
    def get_queryset(self) -> models.QuerySet["Workspace"]:
        return super().get_queryset().filter(deleted_at=None)


class DeletedWorkspaceManager(models.Manager["Workspace"]):
    """Those that a job is still emptying."""

    def get_queryset(self) -> models.QuerySet["Workspace"]:
        return super().get_queryset().exclude(deleted_at=None)


class Workspace(models.Model):
    """The tenant. It owns API keys and everything that is sent with them."""

    name = models.CharField(max_length=100, unique=True)
    policy_overrides = models.JSONField(default=dict, blank=True)
    staff = models.ManyToManyField(
        settings.AUTH_USER_MODEL,
        blank=True,
        related_name="workspaces",
        help_text="Who may open this workspace in the admin. Superusers always may.",
    )
    created_at = models.DateTimeField(auto_now_add=True)
    deleted_at = models.DateTimeField(null=True, editable=False)

    objects = WorkspaceManager()
    deleted = DeletedWorkspaceManager()

    def __str__(self) -> str:
        return self.name

    @property
    def policy(self) -> Policy:
        if not self.policy_overrides:
            return DEFAULT_POLICY
        try:
            return Policy.model_validate(self.policy_overrides)
        except ValidationError:
            return Policy.model_validate(within_range(self.policy_overrides))


class ApiKeyManager(BaseAPIKeyManager):
    def get_usable_keys(self) -> models.QuerySet:
        return super().get_usable_keys().select_related("workspace", "person")

    def get_from_key(self, key: str) -> "ApiKey":
        found = _usable_key().first(prefix=key.partition(".")[0])
        if found is None or not found.is_valid(key):
            raise ApiKey.DoesNotExist
        return found


class ApiKey(AbstractAPIKey):
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="api_keys")
    person = models.ForeignKey(
        "conversations.Person",
        models.CASCADE,
        null=True,
        blank=True,
        related_name="api_keys",
        help_text="It acts as them alone.",
    )
    read_only = models.BooleanField(default=False, db_default=False)

    objects = ApiKeyManager()  # type: ignore[misc]

    def acting_as(self, named: str | None, field: str = "person") -> str | None:
        """The person that a request is about. A person's key needs to name none, and no other."""
        if self.person is None:
            return named
        if named not in (None, self.person.external_id):
            raise Forbidden(field, f"This key acts only as {self.person.external_id!r}.")
        return self.person.external_id

    def check_may_write(self) -> None:
        if self.read_only:
            raise Forbidden(None, "This key is read-only.")


@prepared
def _usable_key() -> models.QuerySet[ApiKey]:
    return ApiKey.objects.get_usable_keys().filter(prefix=Param("prefix")).order_by()
