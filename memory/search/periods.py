"""Spans of whole days, and the calendar arithmetic that makes them."""

import calendar
from dataclasses import dataclass
from datetime import date, timedelta


@dataclass(frozen=True, slots=True)
class Period:
    first: date
    last: date

    @classmethod
    def around(cls, day: date, margin: int = 0) -> "Period":
        return cls(day - timedelta(margin), day + timedelta(margin))

    @classmethod
    def of_months(cls, year: int, month: int, count: int = 1) -> "Period":
        """`month` may lie outside 1-12: month 0 is December of the year before."""
        first_year, first = divmod(year * 12 + month - 1, 12)
        last_year, last = divmod(year * 12 + month + count - 2, 12)
        days = calendar.monthrange(last_year, last + 1)[1]
        return cls(date(first_year, first + 1, 1), date(last_year, last + 1, days))

    @classmethod
    def of_unit(cls, unit: str, today: date, offset: int) -> "Period":
        """The day, week, weekend, month or year that lies `offset` of them from today's."""
        monday = today - timedelta(today.weekday())
        match unit:
            case "week":
                return cls.around(monday + timedelta(3, weeks=offset), margin=3)
            case "weekend":
                saturday = monday + timedelta(5, weeks=offset)
                return cls(saturday, saturday + timedelta(1))
            case "month":
                return cls.of_months(today.year, today.month + offset)
            case "year":
                return cls.of_months(today.year + offset, 1, count=12)
        return cls.around(today + timedelta(offset))

    def __str__(self) -> str:
        return f"{self.first}/{self.last}"
