"""An invented law in the forms that are loaded, and reports read back."""

import io

import openpyxl
import pypdfium2
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate

TITLE = "Ley 99/2020, de 1 de abril, de los faros"
ARTICLES = {
    "Artículo 1. Objeto": ["Esta ley ordena el trabajo en los faros y en las balizas de la costa."],
    "Artículo 2. Guardias": [
        "1. Ninguna guardia del farero durará más de siete horas.",
        "2. La linterna se limpiará con gamuza al amanecer.",
    ],
    "Artículo 2 bis. Niebla": ["Con niebla sonará la sirena cada cuatro minutos."],
    "Disposición adicional primera. Gaviotas": ["Las gaviotas no cuentan como tripulación."],
    "Disposición transitoria única. Quinqués": ["Los quinqués podrán usarse durante un año."],
}


def law_markdown(day="2024-05-06", articles=ARTICLES, boe_id="BOE-A-2020-99999"):
    body = "".join(f"## {heading}.\n\n" + "\n\n".join(text) + "\n\n" for heading, text in articles.items())
    return f'---\ntitle: "{TITLE}"\nidentifier: "{boe_id}"\nlast_updated: "{day}"\n---\n# {TITLE}\n\n{body}'


def law_pdf():
    """Laid out as the BOE's consolidated texts are."""
    plain = ParagraphStyle("plain", fontSize=10, leading=12, spaceBefore=10, firstLineIndent=17)
    bold = ParagraphStyle("bold", plain, fontName="Helvetica-Bold", firstLineIndent=0, spaceBefore=16)
    large = ParagraphStyle("large", bold, fontSize=14, leading=18, alignment=1)
    story = [Paragraph("LEGISLACIÓN CONSOLIDADA", large), Paragraph(f"{TITLE}.", plain)]
    story += [Paragraph("Referencia: BOE-A-2020-99999", plain), Paragraph("ÍNDICE", large)]
    story += [Paragraph(f"{heading}{' .' * 30} 2", plain) for heading in ARTICLES]
    story += [PageBreak(), Paragraph("TEXTO CONSOLIDADO", large)]
    story += [Paragraph("Última modificación: 02 de agosto de 2023", plain)]
    for heading, text in ARTICLES.items():
        story += [Paragraph(f"{heading}.", bold), *(Paragraph(line, plain) for line in text)]
    SimpleDocTemplate(file := io.BytesIO()).build(story)
    return file.getvalue()


def pages_of(content):
    return [page.get_textpage().get_text_range().replace("\r\n", "\n") for page in pypdfium2.PdfDocument(content)]


def sheets_of(content):
    """Each sheet's rows of cells, by their headings."""
    sheets = {}
    for sheet in openpyxl.load_workbook(io.BytesIO(content)):
        head, *rows = sheet.iter_rows()
        sheets[sheet.title] = [{label.value: cell for label, cell in zip(head, row, strict=True)} for row in rows]
    return sheets
