"""Find where the assistant said something back, since an echo must share its original's fate.

Nothing links an echo to what it repeats, so it is found by its words, in the word index.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Self, TypeAlias

from django.contrib.postgres.aggregates import ArrayAgg
from django.db.models import Q, QuerySet

from conversations.models import Audience, Message, Person
from conversations.models.messages import ANSWERING
from core.tokens import COMMON_WORDS
from memory.models import Memo, MessagePosting
from memory.search.terms import terms

NEARLY_ALL = 0.8
#: With fewer terms than these, holding them all may be chance.
LEAST_IN_MEMO, LEAST_IN_SENTENCE = 2, 3
LEAST_RARE_LETTERS = 4
COMMON_TERMS = frozenset(terms(" ".join(COMMON_WORDS)))

Sources: TypeAlias = "Collection[int] | QuerySet[Message, Any]"


@dataclass(frozen=True)
class Original:
    """Words that the assistant may have repeated to some of `audience`."""

    text: str
    audience: Audience
    since: datetime
    until: datetime | None = None
    subject: Person | None = None
    #: The messages that said it first.
    sources: Sources = ()
    #: Where only part of it has changed, an echo must hold one of these terms.
    changed: Collection[str] | None = None
    #: The audiences that still have these words in a message, though its memo is kept from them.
    overheard_by: tuple[Audience, ...] = ()

    @classmethod
    def of(cls, memo: Memo, sources: "Sources | None" = None) -> Self:
        """By default its sources are all the memo's."""
        wider: tuple[Audience, ...] = ()
        if sources is None:
            spoken = memo.reinforcements.exclude(message=None)
            said_to = dict(spoken.values_list("message", "message__audience"))
            others = Audience.objects.filter(pk__in=set(said_to.values()) - {memo.audience_id})
            sources, wider = set(said_to), tuple(a for a in others if not memo.audience.covers(a))
        subject = None if memo.kind == Memo.Kind.NOTE else memo.person
        return cls(
            memo.text,
            memo.audience,
            memo.held_from,
            subject=subject,
            sources=sources,
            overheard_by=wider,
        )

    @property
    def audiences(self) -> tuple[Audience, ...]:
        return self.audience, *self.overheard_by


def possibly_echoed(originals: Collection[Original], *, whole: bool = False) -> Iterator[Original]:
    """Spares the search for most of them, with one query for each audience.

    An echo holds a telling word, or nearly all the words, and a quotation holds over half.
    """
    by_audience = defaultdict(list)
    for original in originals:
        by_audience[original.audiences].append((original, set(terms(original.text))))
    for audiences, pairs in by_audience.items():
        postings = _postings(audiences, {word for _, words in pairs for word in words})
        answers = postings.filter(message__role__in=ANSWERING)
        answered = set(answers.values_list("term", flat=True).distinct())
        for original, words in pairs:
            held = words & answered
            is_hinted = not held.isdisjoint(_telling(original, words))
            is_hinted &= not whole or 2 * len(held) > len(words)
            if is_hinted or len(held) >= NEARLY_ALL * len(words):
                yield original


def quotations_of(original: Original) -> set[int]:
    """The answers that hold nearly all its words, or most with one that nobody else has used.

    This is stricter than `echoes_of`, since the sentence may be any small talk.
    """
    words = set(terms(original.text))
    if len(words) < LEAST_IN_SENTENCE:
        return set()
    answers = _answers(original, words)
    most = {pk: held for pk, held in answers.items() if 2 * len(held) > len(words)}
    rare = set(filter(_is_rare, words))
    return _holding_nearly_all(words, most) | _with_a_word_of_its_own(original, rare, most)


def echoes_of(original: Original) -> set[int]:
    """The answers that give a statement away, whole or by its telling words."""
    words = set(terms(original.text))
    answers = _answers(original, words)
    if not answers:
        return set()
    rare = {word for word in words if _is_rare(word)}
    telling = _telling(original, words)
    hints = {pk: held for pk, held in answers.items() if not held.isdisjoint(telling)}
    found = _with_a_word_of_its_own(original, rare.intersection(telling), hints)
    if len(words) >= LEAST_IN_MEMO:
        found |= _holding_nearly_all(words, answers) | _holding_most_with_question(words, hints)
    return found


def _telling(original: Original, words: set[str]) -> Collection[str]:
    return original.changed or set(filter(_is_rare, words)) or words


def _is_rare(word: str) -> bool:
    return word.isalpha() and len(word) >= LEAST_RARE_LETTERS and word not in COMMON_TERMS


def _postings(audiences: Sequence[Audience], words: Collection[str]) -> QuerySet[MessagePosting]:
    """A reply can only have used what all its readers may see."""
    within = Audience.objects.filter(workspace=audiences[0].workspace_id)
    if all(audience.people is not None for audience in audiences):
        rules = (Q(people__contained_by=audience.people) for audience in audiences)
        within = within.filter(Q(*rules, _connector=Q.OR))
    return MessagePosting.objects.filter(audience__in=within, term__in=words)


def _answers(original: Original, words: set[str]) -> dict[int, set[str]]:
    """Each answer of that time, with those of the words that it holds."""
    subject = original.subject
    name = set(terms(subject.name)) if subject else set()
    postings = _postings(original.audiences, words | name).filter(
        message__role__in=ANSWERING, message__at__gte=original.since
    )
    if original.until:
        postings = postings.filter(message__at__lte=original.until)
    rows = postings.values_list("message", "message__person").annotate(held=ArrayAgg("term"))
    return {
        pk: words.intersection(held)
        for pk, addressee, held in rows
        # Said to someone else, "you live in Berlin" is about them.
        if not subject or addressee in (None, subject.pk) or name.intersection(held)
        if not set(original.changed or words).isdisjoint(held)
    }


def _holding_nearly_all(words: set[str], answers: dict[int, set[str]]) -> set[int]:
    return {pk for pk, held in answers.items() if len(held) >= NEARLY_ALL * len(words)}


def _holding_most_with_question(words: set[str], answers: dict[int, set[str]]) -> set[int]:
    """A short answer, such as "On Tuesdays.", leaves most of its words to the question."""
    rows = Message.objects.filter(pk__in=answers).with_question()
    questions = dict(rows.values_list("pk", "question"))  # type: ignore[misc]
    postings = MessagePosting.objects.filter(message__in=questions.values(), term__in=words)
    asked = dict(postings.values_list("message").annotate(held=ArrayAgg("term")))
    return {
        pk
        for pk, held in answers.items()
        if 2 * len(held.union(asked.get(questions.get(pk), ()))) > len(words)
    }


def _with_a_word_of_its_own(
    original: Original, rare: set[str], answers: dict[int, set[str]]
) -> set[int]:
    """If nobody else said "lupus" there, "given your lupus" can only have come from here."""
    used = {word for held in answers.values() for word in held & rare}
    others = _postings(original.audiences, used).exclude(message__in=original.sources)
    others = others.exclude(message__role__in=ANSWERING)
    if original.until:
        others = others.filter(message__at__lt=original.until)
    own = used.difference(others.values_list("term", flat=True).distinct())
    return {pk for pk, held in answers.items() if held & own}
