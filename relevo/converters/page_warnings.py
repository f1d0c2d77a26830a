"""Name every page whose text may be missing or wrong."""

from collections import defaultdict

from relevo.converters.pages import ConversionWarning, PageText

_MESSAGES = {
    "empty": (
        "No text was found on {}. Check in the original that nothing is missing.",
        "No se encontró texto en {}. Comprueba en el original que no falta nada.",
    ),
    "unread": (
        "The pictures on {} were not read, so text may be missing. Compare with the original.",
        "No se leyeron las imágenes de {}, así que puede faltar texto. Compara con el original.",
    ),
    "damaged": (
        "The file is damaged at {}, which gave no text. Export it again from the program that made it.",
        "El archivo está dañado en {}, sin texto. Expórtalo de nuevo desde el programa que lo creó.",
    ),
    "no_ocr": (
        "The pictures on {} were not read, because OCR could not be installed. "
        "Ask the operator to check the server's network, then convert the file again.",
        "No se leyeron las imágenes de {} porque no se pudo instalar el OCR. "
        "Pide al operador que revise la red del servidor y vuelve a convertir el archivo.",
    ),
    "doubtful": (
        "OCR was unsure of {}, so text may be missing or wrong. Compare with the original.",
        "El OCR leyó con dudas {}, así que puede faltar texto o tener errores. Compara con el original.",
    ),
}


def page_warnings(pages: list[PageText]) -> list[ConversionWarning]:
    causes: dict[str, list[int]] = defaultdict(list)
    for page in pages:
        if cause := _cause(page):
            causes[cause].append(page.number)
    return [_warning(cause, numbers) for cause, numbers in causes.items()]


def _cause(page: PageText) -> str | None:
    if page.trouble in ("damaged", "no_ocr"):
        return page.trouble
    if page.needs_vision and page.read_by == "text":
        return "unread"
    return page.trouble if page.blocks else "empty"


def _warning(cause: str, numbers: list[int]) -> ConversionWarning:
    en, es = _MESSAGES[cause]
    listed, one = ", ".join(map(str, numbers)), len(numbers) == 1
    return ConversionWarning(
        en.format(f"page {listed}" if one else f"pages {listed}"),
        es.format(f"la página {listed}" if one else f"las páginas {listed}"),
        numbers,
    )
