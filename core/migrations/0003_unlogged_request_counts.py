from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("core", "0002_initial")]

    operations = [
        # Every request counts itself here. Losing the counts in a crash is harmless, and an
        # unlogged table spares reads a flush to disk.
        migrations.RunSQL(
            "ALTER TABLE core_requestcount SET UNLOGGED", "ALTER TABLE core_requestcount SET LOGGED"
        )
    ]
