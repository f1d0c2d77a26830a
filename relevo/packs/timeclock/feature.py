from relevo.feature import Feature, Pack
from relevo.packs.timeclock.access import PERMISSIONS
from relevo.packs.timeclock.assistant.assistant import ASSISTANT, PLANS, TOOLS
from relevo.packs.timeclock.assistant.quick_actions import offered_actions
from relevo.packs.timeclock.assistant.sources import RECORD, readable_records
from relevo.packs.timeclock.demo.service import load_demo
from relevo.packs.timeclock.knowledge.library import LAW, SOURCE, readable_entries
from relevo.packs.timeclock.knowledge.loads import LAW_LOADS, expire_loads
from relevo.packs.timeclock.privacy import HOLDINGS, purge_erased
from relevo.packs.timeclock.record.feeds import end_lost_feeds, start_due_feeds
from relevo.packs.timeclock.record.staff import link_new_accounts
from relevo.packs.timeclock.reports.service import REPORTS, expire_reports
from relevo.packs.timeclock.summaries.corpus import WEEKS, expire_summaries

TIMECLOCK = Feature(
    pack=Pack(
        "timeclock",
        title={"en": "Time clock", "es": "Control horario"},
        summary={
            "en": "The working-time record, checked against Spanish law, with an assistant that answers from it.",
            "es": "El registro de jornada, comprobado según la ley española, y un asistente que responde con él.",
        },
        plans=PLANS,
    ),
    permissions=PERMISSIONS,
    tools=TOOLS,
    assistants=(ASSISTANT,),
    quick_actions=offered_actions,
    source_checks={RECORD: readable_records, SOURCE: readable_entries},
    corpora=(WEEKS, LAW),
    jobs=(REPORTS, LAW_LOADS),
    # All through Monday, because a week ends at another time in each zone, and later for those who work nights.
    schedules={"WriteWeeklySummaries": "10 */3 * * 1", "PushDailyHours": "*/15 * * * *"},
    holdings=HOLDINGS,
    demo=load_demo,
    expiries={
        "working-time reports": expire_reports,
        "loads of laws": expire_loads,
        "records of the erased": purge_erased,
        "weekly summaries": expire_summaries,
        "lost clocking feeds": end_lost_feeds,
        "due clocking feeds": start_due_feeds,
        "employees awaiting an account": link_new_accounts,
    },
)
