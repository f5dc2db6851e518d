from core.api import converters  # noqa: F401
from core.api.fields import ChoiceField, IdField, MetadataField, ScopeField, TextField, TimeField
from core.api.pagination import PageQuery, page_of
from core.api.serializers import StrictSerializer
from core.api.views import WorkspaceView

__all__ = [
    "ChoiceField",
    "IdField",
    "MetadataField",
    "PageQuery",
    "ScopeField",
    "StrictSerializer",
    "TextField",
    "TimeField",
    "WorkspaceView",
    "page_of",
]
