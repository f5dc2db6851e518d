from django.db.models import Func, IntegerField, OuterRef, QuerySet, Subquery


def count_of(rows: QuerySet, link: str) -> Subquery:
    """Counted only for the rows on the page, where a join would count for the whole table."""
    counted = rows.filter(**{link: OuterRef("pk")}).order_by()
    return Subquery(counted.values(n=Func("pk", function="count", output_field=IntegerField())))
