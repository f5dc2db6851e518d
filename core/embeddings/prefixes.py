"""Some embedders were trained with a few words before each text, and do worse without them."""

import re

#: A pattern for the model's name, what goes before a query, and what before a stored text.
FAMILIES = [
    (r"\be5-(small|base|large)(?!.*instruct)", "query: ", "passage: "),
    (r"nomic-embed-text", "search_query: ", "search_document: "),
    (r"embeddinggemma", "task: search result | query: ", "title: none | text: "),
]


def prefixes_for(name: str) -> tuple[str, str]:
    for pattern, query, passage in FAMILIES:
        if re.search(pattern, name.lower().replace("_", "-")):
            return query, passage
    return "", ""
