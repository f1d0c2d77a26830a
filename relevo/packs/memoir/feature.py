from relevo.feature import Feature, Pack
from relevo.identity.actor import Actor, Permission
from relevo.packs.memoir.analysis.oversight import ANALYSES, end_lost
from relevo.packs.memoir.assistant.declaration import ASSISTANT, PLANS, SOURCE_CHECKS, TOOLS, quick_actions
from relevo.packs.memoir.corpus import MEMORIES
from relevo.packs.memoir.privacy import HOLDINGS
from relevo.packs.memoir.visibility import BOOK, ENTRY, MEMOIR_USE, readable_books, readable_entries
from relevo.runtime import Work


async def _demo(work: Work, actor: Actor) -> None:
    from relevo.packs.memoir.demo.service import load_life

    await load_life(work, actor)


MEMOIR = Feature(
    pack=Pack(
        "memoir",
        title={"en": "Memoir", "es": "Memorias"},
        summary={
            "en": "Books of memories, alone or with coauthors, and an assistant that knows them.",
            "es": "Libros de recuerdos, a solas o con coautores, y un asistente que los conoce.",
        },
        plans=PLANS,
    ),
    permissions=(Permission(MEMOIR_USE, "Keep and read memoirs", "Escribir y leer memorias"),),
    tools=TOOLS,
    assistants=(ASSISTANT,),
    quick_actions=quick_actions,
    source_checks={ENTRY: readable_entries, BOOK: readable_books, **SOURCE_CHECKS},
    holdings=HOLDINGS,
    expiries={"lost memoir analyses": end_lost},
    jobs=(ANALYSES,),
    demo=_demo,
    corpora=(MEMORIES,),
)
