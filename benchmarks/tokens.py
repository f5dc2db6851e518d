"""Compare the offline token counter with o200k_base.

    pip install tiktoken
    python -m benchmarks.tokens [LOCOMO.json]

tiktoken downloads its vocabulary, or reads it from TIKTOKEN_CACHE_DIR. The other texts come from
the installed Python and Django.
"""

import base64
import gettext
import json
import random
import sys
import uuid
from pathlib import Path
from pydoc_data.topics import topics

import django
import tiktoken

from core.tokens import count_tokens

DJANGO = Path(django.__file__).parent
LANGUAGES = ["zh_Hans", "zh_Hant", "ja", "ko", "uk", "ar", "hi", "de", "es", "pl", "fi", "vi"]


def translations(language: str) -> list[str]:
    texts: list[str] = []
    for path in sorted(DJANGO.glob(f"**/locale/{language}/LC_MESSAGES/*.mo")):
        with path.open("rb") as file:
            texts += vars(gettext.GNUTranslations(file))["_catalog"].values()
    return [text for text in texts if len(text) > 20]


def code() -> list[str]:
    paths = sorted(
        [*DJANGO.glob("db/models/*.py"), *DJANGO.glob("contrib/admin/static/**/js/*.js")]
    )
    return [part for path in paths for part in path.read_text().split("\n\n") if part.strip()]


def manual() -> list[str]:
    paragraphs = (part for topic in topics.values() for part in topic.split("\n\n"))
    return sorted({" ".join(p.split()) for p in paragraphs if len(p) > 200 and p[0].isalpha()})


def chat(path: str) -> list[str]:
    parts = [
        part for row in json.loads(Path(path).read_text()) for part in row["conversation"].values()
    ]
    return [turn["text"] for part in parts if isinstance(part, list) for turn in part]


def corpora() -> dict[str, list[str]]:
    rng = random.Random(0)
    return {
        **({"English chat": chat(sys.argv[1])} if sys.argv[1:] else {}),
        "English manual": manual(),
        "code": code(),
        "UUIDs": [str(uuid.UUID(int=rng.getrandbits(128), version=4)) for _ in range(2000)],
        "base64": [base64.b64encode(rng.randbytes(90)).decode() for _ in range(500)],
        **{language: translations(language) for language in LANGUAGES},
    }


def main() -> None:
    encode = tiktoken.get_encoding("o200k_base").encode_ordinary
    print("| Text | Samples | Counted / true | Samples undercounted | By at most |")
    print("| --- | --- | --- | --- | --- |")
    for name, texts in corpora().items():
        counts = [(count_tokens(text), len(encode(text))) for text in texts]
        ratio = sum(ours for ours, _ in counts) / sum(true for _, true in counts)
        short = [true - ours for ours, true in counts if ours < true]
        print(f"| {name} | {len(texts)} | {ratio:.2f} | {len(short)} | {max(short, default=0)} |")


if __name__ == "__main__":
    main()
