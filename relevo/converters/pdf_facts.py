"""A PDF's number of pages and its title, without reading its pages."""

from pathlib import Path

import pypdfium2
from pypdfium2.raw import FPDF_ERR_PASSWORD, FPDF_ERR_SECURITY

from relevo.converters import refusals
from relevo.converters.kinds import Kind
from relevo.converters.pages import Inspection
from relevo.converters.titles import usable_title


def inspect(path: str) -> Inspection:
    with Path(path).open("rb") as file:
        if b"%PDF-" not in file.read(1024):
            raise refusals.misnamed(Kind.PDF)
    try:
        document = pypdfium2.PdfDocument(path)
    except pypdfium2.PdfiumError as error:
        locked = error.err_code in (FPDF_ERR_PASSWORD, FPDF_ERR_SECURITY)
        raise (refusals.needs_password() if locked else refusals.damaged()) from None
    try:
        title = document.get_metadata_value("Title")
    except UnicodeDecodeError:
        title = ""
    return Inspection(len(document), usable_title(title))
