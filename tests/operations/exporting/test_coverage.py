"""A new model or field fails here until someone has decided what an export does with it."""

from django.apps import apps

from operations.exporting.tables import TABLES

OUR_APPS = {"core", "conversations", "memory", "playbooks", "context", "operations"}
IN_OTHER_RECORDS = {"Audience", "Capture", "Recapture", "Workspace"}
REBUILT = {
    "AnchorVector",
    "MemoEntry",
    "MemoPosting",
    "MemoVector",
    "MessageEntry",
    "MessagePosting",
    "MessageVector",
    "SessionThemes",
    "Summary",
    "VectorIndex",
}
LEFT_OUT = {
    "ApiKey",
    "EmbeddingModel",
    "Fallback",
    "Job",
    "Lane",
    "LlmUsage",
    "RequestCount",
    "Schedule",
    "Trace",
}
FIELDS_LEFT_OUT = {
    "Reinforcement.echoes",
    "StoredPlaybook.probing_after",
    "StoredPlaybook.evidence_after",
}


def test_every_model_is_exported_rebuilt_or_knowingly_left_out():
    models = {
        model.__name__
        for model in apps.get_models()
        if model._meta.app_label in OUR_APPS and not model._meta.proxy
    }
    exported = {table.model.__name__ for table in TABLES}
    assert models == exported | IN_OTHER_RECORDS | REBUILT | LEFT_OUT


def test_every_field_of_an_exported_model_is_exported_or_knowingly_left_out():
    missing = {
        f"{table.model.__name__}.{field.name}"
        for table in TABLES
        for field in (*table.model._meta.concrete_fields, *table.model._meta.many_to_many)
        if field.name not in ("id", "workspace", *table.fields)
    }
    assert missing == FIELDS_LEFT_OUT
