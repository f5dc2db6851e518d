from collections.abc import Sequence

from django.db import transaction
from django.utils import timezone

from core.errors import Invalid, NotFound
from memory.models import Memo
from memory.services import mark_helpful
from playbooks.models import Trace
from playbooks.services.storing import lock_playbook


@transaction.atomic
def record_feedback(
    *,
    trace: Trace,
    rating: int | None = None,
    helpful: Sequence[str] | None = None,
    harmful: Sequence[str] | None = None,
) -> Trace:
    """Each part given replaces what was said before, so sending it again changes nothing."""
    if both := set(helpful or ()) & set(harmful or ()):
        raise Invalid("harmful", f"Memo {min(both)!r} is also marked helpful.")
    ids = [candidate["memo"] for candidate in trace.shown]
    shown = {memo.external_id: memo for memo in Memo.objects.filter(pk__in=ids)}
    good, bad = _keys("helpful", helpful, shown), _keys("harmful", harmful, shown)
    # Memos, the playbook, then the trace: the order in which deletions and the cycle lock them.
    if newly_helpful := [m for m in shown.values() if m.pk in good - set(trace.helpful)]:
        mark_helpful(memos=newly_helpful, at=trace.at)
    stored = lock_playbook(trace.person) if trace.person else None
    trace = _locked(trace)
    said = (
        trace.rating if rating is None else rating,
        sorted(set(trace.helpful) - bad if helpful is None else good),
        sorted(set(trace.harmful) - good if harmful is None else bad),
    )
    if trace.rated_at and said == (trace.rating, trace.helpful, trace.harmful):
        return trace
    trace.rating, trace.helpful, trace.harmful = said
    trace.rated_at, trace.reviewed = timezone.now(), False
    trace.save(update_fields=["rating", "helpful", "harmful", "rated_at", "reviewed"])
    if stored and (helpful is not None or harmful is not None):
        stored.probing_after = max(trace.pk, stored.probing_after or 0)
        stored.save(update_fields=["probing_after"])
    return trace


def _keys(field: str, ids: Sequence[str] | None, shown: dict[str, Memo]) -> set[int]:
    if unknown := [id_ for id_ in ids or () if id_ not in shown]:
        raise Invalid(field, f"Memo {unknown[0]!r} was not in this context, or has been deleted.")
    return {shown[id_].pk for id_ in ids or ()}


def _locked(trace: Trace) -> Trace:
    if row := Trace.objects.select_for_update().filter(pk=trace.pk).first():
        return row
    raise NotFound("context", f"There is no context {trace.external_id!r}.")
