from relevo.feature import Feature, Pack
from relevo.packs.timeclock.access import PERMISSIONS
from relevo.packs.timeclock.demo.service import load_demo
from relevo.packs.timeclock.record.feeds import end_lost_feeds, start_due_feeds
from relevo.packs.timeclock.record.staff import link_new_accounts

TIMECLOCK = Feature(
    pack=Pack(
        "timeclock",
        title={"en": "Time clock", "es": "Control horario"},
        summary={
            "en": "The working-time record, checked against Spanish law, with an assistant that answers from it.",
            "es": "El registro de jornada, comprobado según la ley española, y un asistente que responde con él.",
        },
    ),
    permissions=PERMISSIONS,
    demo=load_demo,
    expiries={
        "lost clocking feeds": end_lost_feeds,
        "due clocking feeds": start_due_feeds,
        "employees awaiting an account": link_new_accounts,
    },
)
