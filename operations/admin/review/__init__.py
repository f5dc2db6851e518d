"""One queue of what evolution left to a person: conflicts, and changes that it was unsure of."""

from operations.admin.review import conflicts, links  # noqa: F401
