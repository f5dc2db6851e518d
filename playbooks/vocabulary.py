"""The modes that a condition may name. Its emotions are those of `core.language.emotions`."""

MODES = ("chat", "coach", "game", "gratitude", "reminder", "support")
