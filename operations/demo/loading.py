from datetime import datetime, timedelta

from context.build import build_context
from context.turn.request import ContextRequest
from conversations import services
from conversations.models import Message, Session
from conversations.selectors import get_message, get_person, get_session
from core.jobs import Priority, drain
from core.jobs.waiting import wait_for_jobs
from core.models import Workspace
from core.services import ensure_workspace
from memory.decay import decay_workspace
from memory.services import write_memo
from operations.demo.stories import Scene, Story, read_stories
from playbooks.api.bullet_serializers import BulletRuleSerializer, bullet_from
from playbooks.services import add_bullet, record_feedback, run_night

WORKSPACE = "demo"
LOADED = {"demo_loaded": True}


def load_demo() -> bool:
    """False if it was there already. A load that was interrupted carries on."""
    workspace = ensure_workspace(name=WORKSPACE)
    if workspace.sessions.filter(metadata__contains=LOADED).exists():
        return False
    for story in read_stories():
        _introduce(workspace, story)
        sessions = [_play(workspace, scene) for scene in story.scenes]
    for person in workspace.people.all():
        run_night(person=person)
    decay_workspace(workspace=workspace)
    _settle(workspace)
    services.update_session(session=sessions[0], metadata=LOADED)
    return True


def _introduce(workspace: Workspace, story: Story) -> None:
    for id, profile in story.people.items():
        person = services.update_person(workspace=workspace, id=id, **profile)
        if reading := story.health.get(id):
            services.record_health(person=person, day=workspace.created_at.date(), **reading)
    for memo in story.memos:
        write_memo(workspace=workspace, at=_before(workspace, memo.pop("days_ago")), **memo)
    for bullet in story.bullets:
        person = get_person(workspace, bullet.pop("person"))
        rule = BulletRuleSerializer(data=bullet)
        rule.is_valid(raise_exception=True)
        add_bullet(person=person, bullet=bullet_from(rule.validated_data, person))


def _play(workspace: Workspace, scene: Scene) -> Session:
    session, start = _open(workspace, scene), _before(workspace, scene.days_ago)
    messages = [
        services.NewMessage(
            id=f"{scene.days_ago}-{number}",
            at=start + timedelta(minutes=number),
            **line.model_dump(),
        )
        for number, line in enumerate(scene.lines, 1)
    ]
    stored = services.store_messages(
        workspace=workspace, session=scene.session, messages=messages, priority=Priority.LIVE
    )
    # As in an app, the context for a turn is built before that turn has become a memo.
    for message in stored.created:
        if scene.helpful and message.role == Message.Role.USER:
            _ask_and_rate(scene, message)
    _settle(workspace)
    return session


def _open(workspace: Workspace, scene: Scene) -> Session:
    root = linked = None
    if scene.thread_of:
        root = get_message(get_session(workspace, scene.thread_of[0]), scene.thread_of[1])
    if scene.reflects_on:
        linked = get_session(workspace, scene.reflects_on)
    return services.create_session(
        workspace=workspace,
        id=scene.session,
        kind=scene.kind,
        people=scene.people,
        scope=scene.scope,
        stage=scene.stage,
        branched_from=root,
        linked_session=linked,
    )[0]


def _ask_and_rate(scene: Scene, message: Message) -> None:
    assert message.person
    request = ContextRequest(
        person=message.person.external_id,
        session=scene.session,
        message=message.external_id,
        mode=scene.mode,
        budget=1500,
        at=message.at,
    )
    context = build_context(message.workspace, request)
    helpful = [
        m.external_id for m in context.memos if any(w in m.text.lower() for w in scene.helpful)
    ]
    if helpful:
        trace = message.traces.get(external_id=context.id)
        record_feedback(trace=trace, rating=1, helpful=helpful)


def _settle(workspace: Workspace) -> None:
    drain()
    wait_for_jobs(workspace, priority=Priority.LIVE)  # A running worker may have taken some.


def _before(workspace: Workspace, days: int) -> datetime:
    return workspace.created_at - timedelta(days=days, hours=1)
