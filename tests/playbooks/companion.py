"""One person's memos and traces, made without the cost of capture, search or a context."""

from django.utils import timezone

from conversations.audiences import audience_of
from conversations.services import ensure_people
from memory.models import Memo
from playbooks.bullets import Situation
from playbooks.selectors import features_of
from playbooks.services import record_trace
from playbooks.traces import TracedCandidate

SECTIONS = ("retrieval_strategies", "context_rules", "common_mistakes")


class Companion:
    def __init__(self, api, name):
        self.api = api
        self.person = ensure_people(workspace=api.workspace, ids=[name])[name]
        self.path = f"/people/{name}/playbook/"

    def memo(self, kind="event", text="Something happened.", **fields):
        audience = audience_of(self.api.workspace, [self.person])
        memo = Memo.objects.create(
            workspace=self.api.workspace,
            person=self.person,
            audience=audience,
            source_audience=audience,
            kind=kind,
            text=text,
            **fields,
        )
        memo.reinforcements.create(statement=text, type="original", said_at=memo.last_reinforced_at)
        return memo

    def show(self, memos, session=None, applied=(), **situation):
        now = timezone.now()
        return record_trace(
            workspace=self.api.workspace,
            person=self.person,
            session=session,
            message=None,
            situation=Situation(**{"emotion": "sadness", "at": now, **situation}),
            candidates=[
                TracedCandidate(memo.pk, features_of(memo, now), 0.5, True, rank, "relevant")
                for rank, memo in enumerate(memos)
            ],
            applied=applied,
            version=0,
        )

    def rate(self, trace, expect=200, **said):
        body = {
            name: value if name == "rating" else [memo.external_id for memo in value]
            for name, value in said.items()
        }
        return self.api.post(f"/context/{trace.external_id}/feedback/", body, expect)

    def teach(self, wanted, others, turns=10, **situation):
        for _ in range(turns):
            self.rate(self.show([*others, *wanted], **situation), helpful=wanted, harmful=others)

    def teach_gratitude(self):
        wanted, others = [self.memo("gratitude") for _ in "ab"], [self.memo() for _ in "abc"]
        self.teach(wanted, others)
        return wanted, others

    def evolve(self):
        self.api.post(f"{self.path}evolve/", expect=202)
        self.api.settle()
        return self.playbook()

    def playbook(self):
        return self.api.get(self.path)

    def texts(self):
        playbook = self.playbook()
        return [bullet["text"] for section in SECTIONS for bullet in playbook[section]]

    def write(self, bullet, expect=201):
        return self.api.post(f"{self.path}bullets/", bullet, expect)
