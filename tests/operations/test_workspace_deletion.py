from django.apps import apps
from django.urls import reverse

from core.jobs import drain
from core.models import Job, Workspace
from operations import workspace_deletion
from operations.workspace_deletion import delete_workspace
from tests.operations.exporting.test_coverage import OUR_APPS
from tests.operations.world import populate

LISTS = ["memory_memo", "conversations_person", "conversations_session", "playbooks_trace"]


def row_counts():
    models = apps.get_models(include_auto_created=True)
    ours = (model for model in models if model._meta.app_label in OUR_APPS)
    return {model.__name__: model._base_manager.count() for model in ours}


def test_it_is_hidden_at_once_and_then_leaves_no_row(api, outsider, admin_client, monkeypatch):
    monkeypatch.setattr(workspace_deletion, "BATCH", 7)
    outsider.say("zoe", "My dog is called Rex.")
    with_the_other_alone = row_counts()
    populate(api)
    api.store("ana", "My cat is called Tom.")
    memo = api.workspace.memos.get(external_id="tree")

    delete_workspace(workspace=api.workspace)

    api.get("/status/", expect=401)
    assert list(Workspace.objects.all()) == [outsider.workspace]
    assert admin_client.get(reverse("admin:memory_memo_change", args=[memo.pk])).status_code == 404
    for name in LISTS:
        rows = admin_client.get(reverse(f"admin:{name}_changelist")).context["cl"].result_list
        assert {row.workspace for row in rows} <= {outsider.workspace}
    Workspace.objects.create(name="ours")

    drain()
    assert not Job.objects.exists()
    assert row_counts() == with_the_other_alone | {"ApiKey": 1}
    assert outsider.texts("zoe") == ["My dog is called Rex."]
