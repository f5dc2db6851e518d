from django.db import migrations
from dramatiq_postgres.schema import generate_init_sql
from pgvector.django import VectorExtension


class Migration(migrations.Migration):
    operations = [
        VectorExtension(),
        # The broker's tables come from its pinned release; its Django app is not installed.
        migrations.RunSQL([generate_init_sql()], "DROP SCHEMA dramatiq CASCADE"),
    ]
