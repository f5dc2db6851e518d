import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("conversations", "0002_summaries")]

    operations = [
        migrations.AddField(
            model_name="session",
            name="is_thread",
            field=models.BooleanField(db_default=False, default=False, editable=False),
        ),
        migrations.AddField(
            model_name="session",
            name="parent",
            field=models.ForeignKey(
                blank=True,
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="children",
                to="conversations.session",
            ),
        ),
        migrations.RunSQL(
            """
            UPDATE conversations_session thread SET is_thread = true, parent_id = root.session_id
            FROM conversations_message root WHERE root.id = thread.branched_from_id;
            SET CONSTRAINTS ALL IMMEDIATE
            """,
            migrations.RunSQL.noop,
        ),
    ]
