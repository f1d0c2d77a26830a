"""Why a file can't be converted, in words for the person who sent it."""

from infra.errors import Invalid, TooLarge
from relevo.converters.kinds import EXTENSIONS, Kind

_KNOWN = ", ".join(sorted(EXTENSIONS))


def unknown_kind() -> Invalid:
    return Invalid(
        f"Relevo can't convert this kind of file. Save it as one of: {_KNOWN}.",
        es=f"Relevo no puede convertir este tipo de archivo. Guárdalo como uno de estos: {_KNOWN}.",
    )


def no_text() -> Invalid:
    return Invalid(
        "The file is empty or has no text. If it holds only pictures, save it as PDF so that they are read.",
        es="El archivo está vacío o no tiene texto. Si solo contiene imágenes, guárdalo como PDF para que se lean.",
    )


def needs_password() -> Invalid:
    return Invalid(
        "The file needs a password to open. Save a copy without the password and load that.",
        es="El archivo necesita una contraseña para abrirse. Guarda una copia sin contraseña y carga esa.",
    )


def damaged() -> Invalid:
    return Invalid(
        "The file is damaged or incomplete. Save or export it again from the program that made it.",
        es="El archivo está dañado o incompleto. Guárdalo o expórtalo de nuevo desde el programa que lo creó.",
    )


def misnamed(kind: Kind) -> Invalid:
    name = kind.upper()
    return Invalid(
        f"The file is not {name}, though its extension says so. Give it its true extension, or save it as {name}.",
        es=f"El archivo no es {name}, aunque su extensión lo diga. Ponle su extensión real o guárdalo como {name}.",
    )


def _over(en: str, es: str) -> TooLarge:
    return TooLarge(f"{en}. Split it into smaller files.", es=f"{es}. Divídelo en archivos más pequeños.")


def too_heavy(megabytes: int) -> TooLarge:
    return _over(
        f"The file is larger than {megabytes} MB (RELEVO_MAX_FILE_MB)",
        f"El archivo ocupa más de {megabytes} MB (RELEVO_MAX_FILE_MB)",
    )


def too_many_pages(pages: int, limit: int) -> TooLarge:
    return _over(
        f"The file has {pages} pages, and the limit is {limit} (RELEVO_MAX_PAGES)",
        f"El archivo tiene {pages} páginas y el límite es {limit} (RELEVO_MAX_PAGES)",
    )


def unpacks_too_far(megabytes: int) -> TooLarge:
    return _over(
        f"The file unpacks to more than {megabytes} MB", f"El archivo ocupa más de {megabytes} MB al descomprimirse"
    )


def too_many_cells(limit: int) -> TooLarge:
    return _over(f"The file has more than {limit:,} cells", f"El archivo tiene más de {limit} celdas")


def too_intricate() -> TooLarge:
    return _over(
        "The file has too many cells or parts, or nests them too deeply",
        "El archivo tiene demasiadas celdas o partes, o están demasiado anidadas",
    )


def too_slow(seconds: int) -> TooLarge:
    return _over(
        f"Reading the file took more than {seconds} s (RELEVO_CONVERSION_SECONDS)",
        f"Leer el archivo llevó más de {seconds} s (RELEVO_CONVERSION_SECONDS)",
    )


def out_of_memory(megabytes: int) -> TooLarge:
    return _over(
        f"Reading the file took more than {megabytes} MB of memory (RELEVO_CONVERSION_MEMORY_MB)",
        f"Leer el archivo necesitó más de {megabytes} MB de memoria (RELEVO_CONVERSION_MEMORY_MB)",
    )
