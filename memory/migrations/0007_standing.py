from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("conversations", "0003_thread_parents"), ("memory", "0006_scopes")]

    operations = [
        migrations.AddField(
            model_name="memo",
            name="retired_at",
            field=models.DateTimeField(
                blank=True, help_text="When it was archived on request, not by fading.", null=True
            ),
        ),
        migrations.AddField(
            model_name="reinforcement",
            name="outdated_at",
            field=models.DateTimeField(
                blank=True, help_text="When its memo went on without it.", null=True
            ),
        ),
        migrations.AddField(
            model_name="reinforcement",
            name="outdated_by",
            field=models.CharField(
                blank=True, choices=[("edit", "Edit"), ("merge", "Merge")], max_length=8
            ),
        ),
        migrations.AddField(
            model_name="reinforcement",
            name="echoes",
            field=models.ManyToManyField(
                blank=True,
                help_text="The assistant's messages that repeat it, found once it is outdated.",
                related_name="echoed",
                to="conversations.message",
            ),
        ),
        migrations.AlterField(
            model_name="reinforcement",
            name="type",
            field=models.CharField(
                choices=[
                    ("original", "Original"),
                    ("merge", "Merge"),
                    ("thread_update", "Thread Update"),
                    ("edit", "Edit"),
                ],
                max_length=16,
            ),
        ),
    ]
