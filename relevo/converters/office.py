"""Word, PowerPoint and Excel files, which anydoc reads once what it would get wrong has been edited out."""

import re
import secrets

import anydoc
from lxml import etree

from relevo.converters import markup, refusals
from relevo.converters.grids import MAX_CELLS
from relevo.converters.office_markdown import Writer
from relevo.converters.packages import edited, parsed
from relevo.converters.page_warnings import page_warnings
from relevo.converters.pages import Block, ConversionWarning, Converted, PageText

_HIDDEN_ROW = re.compile(rb'(<(?:\w+:)?row\b[^<>]*?) hidden="(?:1|true)"')
_HIDDEN_COLUMN = re.compile(rb'<(?:\w+:)?col\b[^<>]*? hidden="(?:1|true)"')
_NO_RESULT = re.compile(rb'<c r="(\w+)"(?![^<>]*t="str")[^<>]*+><f\b[^<>]*+>[^<]*+(?:</f>)?(?:<v ?/>|<v></v>)?</c>')
_SLIDE = re.compile(r"ppt/slides/[^/]+\.xml")
_SLIDE_START = (
    '<sp xmlns="{}" xmlns:a="{}"><txBody><a:p><a:r><a:t>{}</a:t></a:r></a:p></txBody></sp>'  # A shape with one word.
)


def word(content: bytes) -> Converted:
    document = _read(edited(content, lambda _, part: _as_seen(part)), "docx")
    writer = Writer(document)
    return Converted(markup.sealed("\n\n".join([*writer.blocks(document.blocks), *writer.notes()])))


def slides(content: bytes) -> Converted:
    """Each slide is a page. The library runs them together, so each gets a first shape that says where it starts."""
    start = secrets.token_hex(16)

    def mark(name: str, part: bytes) -> bytes:
        if not _SLIDE.fullmatch(name):
            return part
        slide = parsed(_as_seen(part))
        for shapes in slide.iterfind("{*}cSld/{*}spTree"):
            own = etree.QName(shapes).namespace or ""
            shapes.insert(
                0, etree.fromstring(_SLIDE_START.format(own, own.replace("presentationml", "drawingml"), start))
            )
        return etree.tostring(slide)

    document = _read(edited(content, mark), "pptx")
    texts = markup.sealed("\n\n".join(Writer(document).blocks(document.blocks))).split(start)[1:]
    pages = [PageText(n, [Block("markdown", text)] if text.strip() else []) for n, text in enumerate(texts, 1)]
    if not any(page.blocks for page in pages):
        raise refusals.no_text()
    marked = (f"{markup.page_mark(number)}\n\n{text.strip()}".strip() for number, text in enumerate(texts, 1))
    return Converted("\n\n".join(marked), page_warnings(pages))


def sheets(content: bytes) -> Converted:
    warnings: dict[str, ConversionWarning] = {}
    cells: list[int] = []

    def prepare(name: str, part: bytes) -> bytes:
        if name == "xl/workbook.xml":
            found = parsed(part).iterfind("{*}sheets/{*}sheet")
            if hidden := [sheet.get("name", "") for sheet in found if sheet.get("state", "visible") != "visible"]:
                warnings["sheets"] = _hidden_sheets(markup.one_line(", ".join(hidden)))
        if not name.startswith("xl/worksheets/"):
            return _as_seen(part)
        cells.append(part.count(b"</c>"))
        if sum(cells) > MAX_CELLS:
            raise refusals.too_many_cells(MAX_CELLS)
        if _HIDDEN_COLUMN.search(part):
            warnings["columns"] = _HIDDEN_COLUMNS
        if formula := _NO_RESULT.search(part):
            warnings.setdefault("formulas", _no_results(formula[1].decode()))
        # A filter or a folded group hides rows that are data all the same.
        return _HIDDEN_ROW.sub(rb"\1", part)

    document = _read(edited(content, prepare), "xlsx")
    return Converted(markup.sealed("\n\n".join(Writer(document).blocks(document.blocks))), list(warnings.values()))


def _read(content: bytes, kind: anydoc.Format) -> anydoc.Document:
    try:
        return anydoc.to_document(content, kind)
    except anydoc.ResourceLimitError:
        raise refusals.too_intricate() from None


def _as_seen(part: bytes) -> bytes:
    """Hidden runs of text lose it, and raised ones show that they are."""
    if not re.search(rb'vanish|superscript|baseline="[1-9]', part):
        return part
    root = parsed(part)
    for look in root.iterfind(".//{*}r/{*}rPr"):
        flags = {etree.QName(flag).localname: set(flag.values()) for flag in look.iterfind("{*}*")}
        for text in next(look.iterancestors()).iterfind("{*}t"):
            if not flags.get("vanish", {"0"}) & {"0", "false", "off"}:
                text.text = ""
            elif "superscript" in flags.get("vertAlign", ()) or re.match("[1-9]", look.get("baseline", "")):
                text.text = markup.superscript(text.text or "")
    return etree.tostring(root)


_HIDDEN_COLUMNS = ConversionWarning(
    "Hidden columns were left out. To include them, show them and load the file again.",
    "Se omitieron las columnas ocultas. Para incluirlas, muéstralas y vuelve a cargar el archivo.",
)


def _hidden_sheets(names: str) -> ConversionWarning:
    return ConversionWarning(
        f"Hidden sheets were left out: {names}. To include them, show them and load the file again.",
        f"Se omitieron las hojas ocultas: {names}. Para incluirlas, muéstralas y vuelve a cargar el archivo.",
    )


def _no_results(cell: str) -> ConversionWarning:
    return ConversionWarning(
        f"Formulas such as the one in {cell} were saved without a result, and are blank. "
        "Open the file in a spreadsheet program, save it and load it again.",
        f"Hay fórmulas, como la de {cell}, guardadas sin resultado, y quedan en blanco. "
        "Abre el archivo en un programa de hojas de cálculo, guárdalo y vuelve a cargarlo.",
    )
