from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("core", "0007_queues")]

    operations = [
        migrations.AddField(
            model_name="workspace",
            name="deleted_at",
            field=models.DateTimeField(editable=False, null=True),
        ),
    ]
