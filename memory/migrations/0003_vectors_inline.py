from django.db import migrations

TABLES = ["memory_messagevector", "memory_memovector", "memory_anchorvector"]


class Migration(migrations.Migration):
    """By default a vector of over 2 KB is stored apart from its row, which slows every scan."""

    dependencies = [("memory", "0002_search")]

    operations = [
        migrations.RunSQL(
            f"ALTER TABLE {table} ALTER embedding SET STORAGE MAIN",
            f"ALTER TABLE {table} ALTER embedding SET STORAGE EXTERNAL",
        )
        for table in TABLES
    ]
