from relevo.feature import Feature, Pack
from relevo.packs.timeclock.access import PERMISSIONS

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
)
