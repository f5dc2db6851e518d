from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0005_later_links"),
    ]

    operations = [
        migrations.AddField(
            model_name="memo",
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
            model_name="reinforcement",
            name="metadata",
            field=models.JSONField(
                blank=True,
                help_text="What a client wrote it with. A message has its own.",
                null=True,
            ),
        ),
    ]
