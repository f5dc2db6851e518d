"""Embeds texts outside any transaction, then stores the vectors of those that have not changed."""

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from conversations.models import Message
from core.models import EmbeddingModel
from memory.models import AnchorVector, Memo, MemoVector, MessageVector, Reinforcement
from memory.search.chunks import chunks
from memory.search.indexing.words import memo_text


def messages_without_vectors(model: EmbeddingModel) -> QuerySet[Message]:
    vectors = MessageVector.objects.filter(model=model, message=OuterRef("pk"))
    return Message.objects.filter(~Exists(vectors), withheld=False)


def memos_without_vectors(model: EmbeddingModel) -> QuerySet[Memo]:
    return Memo.objects.filter(~Exists(MemoVector.objects.filter(model=model, memo=OuterRef("pk"))))


def anchors_without_vectors(model: EmbeddingModel) -> QuerySet[Reinforcement]:
    vectors = AnchorVector.objects.filter(model=model, reinforcement=OuterRef("pk"))
    return Reinforcement.objects.filter(~Exists(vectors))


def store_message_vectors(*, model: EmbeddingModel, ids: list[int]) -> None:
    messages = messages_without_vectors(model).filter(pk__in=ids)
    parts = [(m, number, text) for m in messages for number, text in enumerate(chunks(m.text))]
    embeddings = model.embed([text for _, _, text in parts])
    with transaction.atomic():
        # An edit holds this lock while it removes vectors, so ours come wholly before or after.
        current = set(_locked(messages).values_list("pk", "revision"))
        vectors = [
            MessageVector(
                model=model,
                message=message,
                chunk=number,
                embedding=embedding,
                workspace_id=message.workspace_id,
                audience_id=message.audience_id,
            )
            for (message, number, _), embedding in zip(parts, embeddings, strict=True)
            if (message.pk, message.revision) in current
        ]
        MessageVector.objects.bulk_create(vectors, batch_size=200, ignore_conflicts=True)


def store_memo_vectors(*, model: EmbeddingModel, ids: list[int]) -> None:
    memos = memos_without_vectors(model).filter(pk__in=ids).only("text", "topics", "audience")
    texts = {memo.pk: memo_text(memo) for memo in memos}
    embeddings = dict(zip(texts, model.embed(list(texts.values())), strict=True))
    for pk, text in texts.items():
        # One at a time: evolution locks memos in no fixed order, and would deadlock with a batch.
        with transaction.atomic():
            memo = _locked(memos.filter(pk=pk)).first()
            if memo and memo_text(memo) == text:
                vector = MemoVector(
                    model=model, memo=memo, audience_id=memo.audience_id, embedding=embeddings[pk]
                )
                MemoVector.objects.bulk_create([vector], ignore_conflicts=True)


def store_anchor_vectors(*, model: EmbeddingModel, ids: list[int]) -> None:
    anchors = anchors_without_vectors(model).filter(pk__in=ids)
    texts = dict(anchors.values_list("pk", "statement"))
    embeddings = dict(zip(texts, model.embed(list(texts.values())), strict=True))
    with transaction.atomic():
        vectors = [
            AnchorVector(model=model, reinforcement_id=pk, embedding=embeddings[pk])
            for pk, text in _locked(anchors).values_list("pk", "statement")
            if texts.get(pk) == text
        ]
        AnchorVector.objects.bulk_create(vectors, ignore_conflicts=True)


def _locked(rows: QuerySet) -> QuerySet:
    return rows.select_for_update(no_key=True, of=["self"]).order_by("pk")
