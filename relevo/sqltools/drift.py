"""What has changed at a source since a version was published."""

from collections.abc import Iterator

from relevo.sqltools.plan import Plan


def drift(published: Plan, today: Plan) -> list[str]:
    """The columns and joins that the version relies on and that are gone or different. New ones don't count."""
    now = dict(_relied_on(today))
    return [name for name, was in dict(_relied_on(published)).items() if now.get(name) != was]


def _relied_on(plan: Plan) -> Iterator[tuple[str, object]]:
    for relation in plan.relations:
        yield relation.alias, (relation.schema_name, relation.name, relation.pairs, relation.many_per_parent)
    outputs = (*plan.fields, *plan.totals, *(sort.output for sort in plan.order))
    terms = [item.term for item in (*outputs, *plan.conditions, plan.scope) if item and item.term]
    for column in (column for term in terms for column in term.columns()):
        type = column.type
        yield f"{plan.relations[column.table].alias}.{column.text}", (type.kind, type.number, type.scale, type.item)
