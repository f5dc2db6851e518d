"""The one grammar of dates, for capture and search alike.

`grammar` lists the forms that a date takes, and `finding` finds them in a text. Start there.
dateparser's search gives instants where spans are needed ("in May"), and takes longer than a whole
search of memory does, so the forms that matter are read here.
"""

from core.language.dates.finding import find_periods, find_rewritable, without_dates
from core.language.dates.periods import Period

__all__ = ["Period", "find_periods", "find_rewritable", "without_dates"]
