"""Rolling summaries and themes, made off the request path and read under the visibility rule."""

from conversations.summaries.reading import PriorThemes, prior_themes, summary_for, themes_for

__all__ = ["PriorThemes", "prior_themes", "summary_for", "themes_for"]
