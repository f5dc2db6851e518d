from collections.abc import Iterator
from datetime import timedelta

from django.conf import settings
from django.db import connection
from django.utils import timezone

from config.connections import broker_fault
from core.downloads import DownloadFailed
from core.embeddings import active_model
from core.errors import Unavailable
from core.models import Job
from memory import capture
from memory.evolution import judge
from operations.doctor.findings import Diagnosis
from operations.doctor.remedies import DOWNLOAD, remedy_for, with_servers_words

LONG_WAIT = timedelta(minutes=5)
ABOUT_DATABASE = """
    SELECT split_part(current_setting('server_version'), ' ', 1), extversion,
        current_setting('transaction_read_only') = 'on'
    FROM pg_extension WHERE extname = 'vector'
"""


def try_services() -> Iterator[Diagnosis]:
    for check in (_database, _broker, _jobs, _embedder, _local_models):
        yield check()


def _database() -> Diagnosis:
    """One that cannot be reached or migrated has stopped the command by now, with its cause."""
    with connection.cursor() as cursor:
        cursor.execute(ABOUT_DATABASE)
        version, pgvector, is_read_only = cursor.fetchone()
    if is_read_only:
        return Diagnosis("Database", "It is read-only.", "Set DATABASE_URL to the primary server.")
    return Diagnosis("Database", f"PostgreSQL {version} with pgvector {pgvector}.")


def _broker() -> Diagnosis:
    if fault := broker_fault(settings.MEMOTIDE_BROKER_URL):
        return Diagnosis("Broker", fault, "Start it, or unset MEMOTIDE_BROKER_URL to do without.")
    return Diagnosis("Broker", "It answers.")


def _jobs() -> Diagnosis:
    if failed := Job.objects.failed().order_by("failed_at").last():
        text = f"{Job.objects.failed().count()} failed. The latest: {failed.error}"
        return Diagnosis("Jobs", text, "Mend the cause, then retry them in the admin, under Jobs.")
    now = timezone.now()
    is_stuck = Job.objects.claimable().filter(run_after__lt=now - LONG_WAIT).exists()
    if is_stuck and not Job.objects.filter(leased_until__gt=now).exists():
        text = "Work has waited for minutes, and nothing is doing any."
        return Diagnosis("Jobs", text, "Start `memotide up` or `memotide worker`.")
    return Diagnosis("Jobs", f"{Job.objects.pending().count()} waiting, and none failed.")


def _embedder() -> Diagnosis:
    try:
        model = active_model()
        width = len(model.embed(["I live in Lyon."])[0])
    except DownloadFailed as error:
        return Diagnosis("Embedder", str(error), DOWNLOAD)
    except Unavailable as error:
        return Diagnosis("Embedder", with_servers_words(error), remedy_for(error))
    if model.name != settings.MEMOTIDE_EMBEDDER:
        text = f"Searches use {model.name}, but MEMOTIDE_EMBEDDER is {settings.MEMOTIDE_EMBEDDER}."
        return Diagnosis("Embedder", text, "Run `memotide backfill_embeddings`, or set it back.")
    return Diagnosis("Embedder", f"{model.name} gives {width} dimensions.")


def _local_models() -> Diagnosis:
    try:
        capture.prepare()
        judge.prepare()
    except DownloadFailed as error:
        return Diagnosis("Local models", str(error), DOWNLOAD)
    return Diagnosis("Local models", "They are ready.")
