"""Small PDFs and Office files, made as the tests need them. Each builder returns the file's bytes."""

import io

import pypdfium2
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

WIDTH, HEIGHT = A4


def pdf(*pages, title=None, **options):
    """A page is its text (a line that starts with "# " is a heading), a PIL picture, or a function of the canvas."""
    result = io.BytesIO()
    canvas = Canvas(result, pagesize=A4, invariant=True, **options)
    if title:
        canvas.setTitle(title)
    for page in pages:
        if isinstance(page, str):
            write(canvas, page)
        elif callable(page):
            page(canvas)
        else:
            size = (WIDTH, HEIGHT) if page.height > page.width else (HEIGHT, WIDTH)
            canvas.setPageSize(size)
            canvas.drawImage(ImageReader(page), 0, 0, *size)
        canvas.showPage()
        canvas.setPageSize(A4)
    canvas.save()
    return result.getvalue()


def write(canvas, text, left=72, top=130, size=11):
    for number, line in enumerate(text.split("\n")):
        is_heading = line.startswith("# ")
        canvas.setFont("Helvetica-Bold" if is_heading else "Helvetica", size + 4 * is_heading)
        canvas.drawString(left, HEIGHT - top - 1.35 * size * number, line.removeprefix("# "))


def draw_table(canvas, rows, left=72, top=130, ruled=True):
    drawn = table(rows, ruled)
    drawn.drawOn(canvas, left, HEIGHT - top - drawn.wrapOn(canvas, WIDTH, HEIGHT)[1])


def table(rows, ruled=True, **options):
    style = [("RIGHTPADDING", (0, 0), (-1, -1), 24), *[("GRID", (0, 0), (-1, -1), 0.5, "black")] * ruled]
    return Table(rows, style=style, **options)


def paragraph(markup, style="BodyText"):
    return Paragraph(markup, getSampleStyleSheet()[style])


def flowing_pdf(*parts, on_page=lambda canvas, document: None):
    """Paragraphs and tables that run over as many pages as they need."""
    result = io.BytesIO()
    SimpleDocTemplate(result, pagesize=A4, invariant=True).build(list(parts), onFirstPage=on_page, onLaterPages=on_page)
    return result.getvalue()


def scan(page, degrees=0):
    """A picture of `page` as a scanner would take it, turned anticlockwise."""
    picture = pypdfium2.PdfDocument(pdf(page))[0].render(scale=2.5, grayscale=True).to_pil()
    return picture.rotate(degrees, resample=2, expand=True, fillcolor=255)


def rotated(content, degrees):
    document, result = pypdfium2.PdfDocument(content), io.BytesIO()
    for page in document:
        page.set_rotation(degrees)
    document.save(result)
    return result.getvalue()


def saved(document):
    """Of a python-docx or python-pptx document."""
    result = io.BytesIO()
    document.save(result)
    return result.getvalue()


def docx(*paragraphs):
    """A paragraph that starts with "# " is a heading."""
    from docx import Document

    document = Document()
    for text in paragraphs:
        document.add_paragraph(text.removeprefix("# "), "Heading 1" if text.startswith("# ") else None)
    return saved(document)


def xlsx(sheets, finish=lambda book: None):
    """`sheets` maps a name to rows. A cell is a value, or a pair of a value and its number format."""
    from xlsxwriter import Workbook

    result = io.BytesIO()
    with Workbook(result, {"in_memory": True}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                for column, cell in enumerate(row):
                    value, shown = cell if isinstance(cell, tuple) else (cell, "")
                    sheet.write(number, column, value, book.add_format({"num_format": shown}))
        finish(book)
    return result.getvalue()
