from django.apps.registry import Apps
from django.db import migrations
from django.db.models import Q

from memory.repair import repair_memos

BULK = 106


def repair(apps: Apps, schema_editor: object) -> None:
    repair_memos(apps)
    memos, Job = apps.get_model("memory", "Memo").objects, apps.get_model("core", "Job")
    edited = Q(reinforcements__type="edit")
    outdated = edited | Q(held_until__isnull=False) | Q(retired_at__isnull=False)
    # These need the search terms and the embedder, so the worker does them.
    for kind, wanted in (("memory.link_echoes", outdated), ("memory.embed_memos", edited)):
        rows = memos.filter(wanted).values_list("pk", "workspace").distinct()
        jobs = (Job(kind=kind, target=pk, workspace_id=ws, priority=BULK) for pk, ws in rows)
        Job.objects.bulk_create(jobs, batch_size=1000, ignore_conflicts=True)


class Migration(migrations.Migration):
    dependencies = [("core", "0004_search"), ("memory", "0007_standing")]

    operations = [migrations.RunPython(repair, migrations.RunPython.noop)]
