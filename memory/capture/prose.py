"""Find the sentences in which a person speaks as themselves.

Code, quotations, text handed over for editing and make-believe are left out.
"""

import regex

from core.language.sentences import LONGEST_SENTENCE, split_sentences
from memory.capture.statements import EarlierTurn
from memory.capture.words import DISCOURSE, GRAMMAR

QUOTATION = "\N{OBJECT REPLACEMENT CHARACTER}"
LONGEST_TITLE = 7
LONGEST_ENDING = 2_000

CONTROL = regex.compile(r"[\p{Cc}\p{Cs}--\n]", regex.VERSION1)
ONE_COMMAND = regex.compile(r"\s?```(?:\w*\n)?([^`\n]{1,120})\n?```")
CODE_BLOCK = regex.compile(r"(```|~~~|\"\"\").*?(?:\1|\Z)", regex.DOTALL)
NOT_PROSE_LINE = regex.compile(r"^(?: {4}| {0,3}(?:>|//|#|\$ )).*|^.*[{};] *$", regex.MULTILINE)
ASIDE = regex.compile(
    r"\[[^\[\]\n]{0,300}\](?!\()|(?<!\S):[a-z_+]{2,30}:|(?<!\S)[:;]-?[()DP](?!\S)"
)
EMOJI = regex.compile(r"[\p{Extended_Pictographic}\p{Emoji_Modifier}\ufe0f]+")
STAGE_DIRECTION = regex.compile(r"(?<![\w*])\*\w+s [^*\n]{1,80}\*")
QUOTED = regex.compile(
    r"""["“„«「]([^"“”„«»「」]{1,2000})["”“»」]|(?<!\w)['‘]((?:[^'’\n]|['’](?=\w)){1,300})['’](?!\w)"""
)
LIST_ITEM = regex.compile(r"(:?) {0,3}\n {0,3}(?:[-*•]|\d{1,2}[.)]) +")
LEAD_IN = regex.compile(r"([^:：]*)(?::(?!\S)|：)")


def sentences(text: str, *, in_channel: bool = False) -> list[str]:
    own: list[str] = []
    for sentence in split_sentences(_without_markup(text, in_channel)):
        if _leaves_own_voice(sentence, in_channel):
            break
        if DISCOURSE["retractions"].find(sentence):
            del own[-1:]
        elif len(sentence) <= LONGEST_SENTENCE and not _is_attributed(sentence):
            own.append(sentence)
    return own


def closing_sentences(text: str, count: int) -> list[str]:
    return sentences(text[-LONGEST_ENDING:])[-count:]


def own_words(text: str) -> str:
    """The message without what it quotes, hands over for editing or says in a role."""
    return " ".join(s if s[-1] in ".!?" else f"{s}." for s in sentences(text))


def is_role_play(turn: EarlierTurn) -> bool:
    """Whether the turn sets a scene that the next one will be spoken in."""
    start = turn.text[:LONGEST_SENTENCE]
    asks_for_it = turn.role == "user" and DISCOURSE["role_play"].find(start)
    return bool(asks_for_it or STAGE_DIRECTION.search(start))


def without_code(text: str, *, in_channel: bool = False) -> str:
    """Drop code blocks and quoted lines. A channel's how-to keeps a one-line command."""
    text = CONTROL.sub(" ", text.replace("\r\n", "\n"))
    if in_channel:
        text = ONE_COMMAND.sub(r" `\1`", text)
    return NOT_PROSE_LINE.sub("", CODE_BLOCK.sub("\n", text))


def _without_markup(text: str, in_channel: bool) -> str:
    text = without_code(text, in_channel=in_channel)
    text = STAGE_DIRECTION.split(text, maxsplit=1)[0]
    text = QUOTED.sub(_title_or_placeholder, ASIDE.sub(" ", text))
    text = EMOJI.sub(" " if in_channel else "\n", text).replace("**", "")
    # In a channel the steps of a list make one note; elsewhere each item stands alone.
    return LIST_ITEM.sub(lambda item: (": " if item[1] else "; ") if in_channel else "\n", text)


def _title_or_placeholder(match: regex.Match[str]) -> str:
    quoted = match[1] or match[2]
    is_speech = len(quoted.split()) > LONGEST_TITLE or GRAMMAR["speaker"].find(quoted)
    if not is_speech:
        return match[0]
    return QUOTATION + ("." if quoted[-1] in ".!?" else "")


def _is_attributed(sentence: str) -> bool:
    return bool(DISCOURSE["attributions"].closing(sentence.rstrip(".!")))


def _leaves_own_voice(sentence: str, in_channel: bool) -> bool:
    start = sentence[:LONGEST_SENTENCE]
    if _sets_a_scene(start) or DISCOURSE["handing_over"].find(start):
        return True
    lead_in = LEAD_IN.match(start)
    if not lead_in or in_channel:
        return False
    return bool(
        DISCOURSE["text_tasks"].find(lead_in[1]) or DISCOURSE["text_sources"].find(lead_in[1])
    )


def _sets_a_scene(text: str) -> bool:
    if DISCOURSE["taking_back"].find(text):
        return False
    return bool(
        DISCOURSE["make_believe"].find(text) or DISCOURSE["make_believe_openers"].opening(text)
    )
