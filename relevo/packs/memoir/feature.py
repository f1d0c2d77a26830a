from relevo.feature import Feature, Pack
from relevo.identity.actor import Permission
from relevo.packs.memoir.corpus import MEMORIES
from relevo.packs.memoir.visibility import BOOK, ENTRY, MEMOIR_USE, readable_books, readable_entries

MEMOIR = Feature(
    pack=Pack(
        "memoir",
        title={"en": "Memoir", "es": "Memorias"},
        summary={
            "en": "Books of memories, alone or with coauthors, and an assistant that knows them.",
            "es": "Libros de recuerdos, a solas o con coautores, y un asistente que los conoce.",
        },
    ),
    permissions=(Permission(MEMOIR_USE, "Keep and read memoirs", "Escribir y leer memorias"),),
    source_checks={ENTRY: readable_entries, BOOK: readable_books},
    corpora=(MEMORIES,),
)
