from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("conversations", "0003_thread_parents"),
    ]

    operations = [
        migrations.AddField(
            model_name="message",
            name="name",
            field=models.CharField(
                blank=True,
                db_default="",
                default="",
                help_text="Of an agent or a tool.",
                max_length=255,
            ),
        ),
        migrations.AddField(
            model_name="message",
            name="scope",
            field=models.CharField(
                blank=True,
                db_default="",
                default="",
                help_text="A project, app or agent.",
                max_length=255,
            ),
        ),
        migrations.AddField(
            model_name="message",
            name="tool_call_id",
            field=models.CharField(blank=True, db_default="", default="", max_length=255),
        ),
        migrations.AddField(
            model_name="message",
            name="tool_calls",
            field=models.JSONField(blank=True, db_default=[], default=list),
        ),
        migrations.AddField(
            model_name="session",
            name="scope",
            field=models.CharField(
                blank=True,
                db_default="",
                default="",
                help_text="A project, app or agent.",
                max_length=255,
            ),
        ),
    ]
