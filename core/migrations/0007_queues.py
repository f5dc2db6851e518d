from django.apps.registry import Apps
from django.db import migrations, models

#: The rest go to the column's default.
QUEUES = {
    "embedding": ["memory.embed_messages", "memory.embed_memos", "memory.index_audiences"],
    "summaries": ["conversations.summarise_sessions", "conversations.theme_quiet_sessions"],
    "maintenance": [
        "memory.decay_memos",
        "memory.queue_decay",
        "memory.tidy_vectors",
        "playbooks.evolve",
        "playbooks.night",
        "playbooks.prune_traces",
        "playbooks.start_nights",
    ],
}


def sort_into_queues(apps: Apps, schema_editor: object) -> None:
    for queue, kinds in QUEUES.items():
        apps.get_model("core", "Job").objects.filter(kind__in=kinds).update(queue=queue)


class Migration(migrations.Migration):
    dependencies = [("core", "0006_fallbacks_and_prefixes")]

    operations = [
        migrations.RemoveIndex(model_name="job", name="job_queue"),
        migrations.AddField(
            model_name="job",
            name="queue",
            field=models.CharField(
                choices=[
                    ("embedding", "Embedding"),
                    ("evolution", "Evolution"),
                    ("summaries", "Summaries"),
                    ("maintenance", "Maintenance"),
                ],
                db_default="evolution",
                max_length=16,
            ),
        ),
        migrations.AddField(
            model_name="job",
            name="size",
            field=models.PositiveIntegerField(
                db_default=0, help_text="Characters to read, if known."
            ),
        ),
        migrations.AddField(
            model_name="job",
            name="live",
            field=models.GeneratedField(
                db_persist=True,
                expression=models.Q(("priority__lt", 50)),  # type: ignore[arg-type]
                output_field=models.BooleanField(),
            ),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(
                models.F("queue"),
                models.F("live"),
                models.OrderBy(models.F("workspace"), nulls_first=True),
                models.F("priority"),
                models.F("id"),
                condition=models.Q(("failed_at", None)),
                name="job_turns",
            ),
        ),
        migrations.RunPython(sort_into_queues, migrations.RunPython.noop),
    ]
