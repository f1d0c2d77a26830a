"""The whole schema. `python -m schema.root > schema/schema.graphql` renews the committed SDL."""

from strawberry.tools import create_type

from schema import (
    actions,
    agents,
    audit,
    chat,
    conversations,
    conversions,
    documents,
    identity,
    jobs,
    notices,
    oauth,
    organisations,
    outside,
    people,
    privacy,
    providers,
    roles,
    search,
    sources,
    sqltools,
    sso,
    syncs,
    usage,
)
from schema.limits import EXTENSIONS, LimitedSchema
from schema.packs import switching
from schema.packs.memoir import analysis as memoir_analysis
from schema.packs.memoir import assistant as memoir_assistant
from schema.packs.memoir import books as memoir_books
from schema.packs.memoir import entries as memoir_entries
from schema.packs.memoir import labels as memoir_labels
from schema.packs.memoir import profile as memoir_profile
from schema.packs.timeclock import agreements as timeclock_agreements
from schema.packs.timeclock import clock as timeclock_clock
from schema.packs.timeclock import employees as timeclock_employees
from schema.packs.timeclock import history as timeclock_history
from schema.packs.timeclock import imports as timeclock_imports
from schema.packs.timeclock import insights as timeclock_insights
from schema.packs.timeclock import law as timeclock_law
from schema.packs.timeclock import reports as timeclock_reports
from schema.packs.timeclock import terms as timeclock_terms

# Each module lists its root fields in FIELDS, by the type that they belong to.
MODULES = [
    identity,
    people,
    roles,
    organisations,
    privacy,
    sso,
    audit,
    chat,
    conversations,
    actions,
    notices,
    providers,
    usage,
    outside,
    oauth,
    documents,
    conversions,
    syncs,
    search,
    sources,
    sqltools,
    agents,
    jobs,
    switching,
    memoir_books,
    memoir_entries,
    memoir_labels,
    memoir_profile,
    memoir_assistant,
    memoir_analysis,
    timeclock_agreements,
    timeclock_clock,
    timeclock_employees,
    timeclock_imports,
    timeclock_terms,
    timeclock_insights,
    timeclock_history,
    timeclock_law,
    timeclock_reports,
]


def _root(name: str) -> type:
    return create_type(name, [field for module in MODULES for field in module.FIELDS.get(name, ())])


schema = LimitedSchema(_root("Query"), _root("Mutation"), _root("Subscription"), extensions=EXTENSIONS)

if __name__ == "__main__":
    print(schema.as_str())
