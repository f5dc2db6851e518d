from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0009_repeat_and_expiry"),
    ]

    operations = [
        migrations.AddField(
            model_name="capture",
            name="compared",
            field=models.BooleanField(
                default=False,
                help_text="It was also compared, whole, with the memos that it could change.",
            ),
        ),
        migrations.AddField(
            model_name="laterlink",
            name="asks_to_forget",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="memo",
            name="verbatim",
            field=models.BooleanField(
                default=False,
                help_text="Its words may not stand alone, so what it replaced is shown too.",
            ),
        ),
        migrations.AlterField(
            model_name="memochange",
            name="action",
            field=models.CharField(
                choices=[
                    ("created", "Created"),
                    ("reinforced", "Reinforced"),
                    ("revised", "Revised"),
                    ("supersedes", "Supersedes"),
                    ("superseded", "Superseded"),
                    ("denied", "Denied"),
                    ("flagged", "Flagged"),
                    ("resolved", "Resolved"),
                    ("closed", "Closed"),
                    ("reopened", "Reopened"),
                    ("archived", "Archived"),
                    ("restored", "Restored"),
                    ("edited", "Edited"),
                    ("merged", "Merged"),
                    ("rebuilt", "Rebuilt"),
                ],
                max_length=16,
            ),
        ),
    ]
