"""anydoc's model of a document as Markdown, with the tables and escapes that every other format gets."""

from collections.abc import Iterator

import anydoc

from relevo.converters import markup
from relevo.converters.grids import tables

MAX_BOLD_HEADING_CHARACTERS = 100
_ROMAN = ((1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l"), (40, "xl"))
_ROMAN_UNITS = ((10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i"))


class Writer:
    def __init__(self, document: anydoc.Document) -> None:
        self._notes = document.notes
        self._note_numbers = {note.id: number for number, note in enumerate(self._notes, 1)}
        # Many people never use heading styles, and make a line bold instead.
        self._bold_is_heading = not any(block.kind == "heading" for block in document.blocks)

    def blocks(self, blocks: list[anydoc.Block]) -> Iterator[str]:
        return (text for block in blocks if (text := self._block(block)))

    def notes(self) -> Iterator[str]:
        for number, note in enumerate(self._notes, 1):
            yield f"[{number}] {markup.inline(self._plain(note.blocks))}"

    def _block(self, block: anydoc.Block) -> str:
        if block.table:
            return self._table(block.table)
        if block.list:
            return self._list(block.list)
        if block.blocks:
            return "\n".join(f"> {line}".rstrip() for line in "\n\n".join(self.blocks(block.blocks)).split("\n"))
        text = block.text or self._text(block.content or [])
        if not text.strip():
            return ""
        if block.kind == "heading" or (self._bold_is_heading and _is_bold_line(block, text)):
            return markup.heading(block.level or 2, text)
        return "\n".join(markup.paragraph(line) for line in text.split("\n") if line.strip())

    def _list(self, found: anydoc.List) -> str:
        items = []
        for number, item in enumerate(found.items, found.start):
            label = markup.inline(item.marker_label or "") or _label(found.marker, number)
            lead = f"{label} " if label in ("-", f"{number}.") else f"- {label} "
            text = "\n".join(self._block(block).removeprefix("## ") for block in item.blocks).strip()
            items.append(lead + text.replace("\n", "\n" + " " * (2 if lead[0] == "-" else len(lead))))
        return "\n".join(items)

    def _table(self, table: anydoc.Table) -> str:
        grid = table.grid
        if table.kind == "layout":
            return "\n\n".join(
                text for row in grid for slot in row if slot.cell for text in self.blocks(slot.cell.blocks)
            )
        rows: list[list[str | None]] = []
        for slots in grid:
            rows.append([])
            for column, slot in enumerate(slots):
                if cell := slot.cell:
                    rows[-1].append(self._plain(cell.blocks))
                else:
                    rows[-1].append(rows[slot.origin_row or 0][column] if slot.origin_col == column else None)
        return tables(rows)

    def _plain(self, blocks: list[anydoc.Block]) -> str:
        """For a place that holds one line."""
        texts = []
        for block in blocks:
            if content := block.content:
                texts.append(self._text(content))
            elif block.table:
                rows = ([self._plain(slot.cell.blocks) for slot in row if slot.cell] for row in block.table.grid)
                texts.append("; ".join(map(", ".join, rows)))
            elif block.list:
                texts.append("; ".join(self._plain(item.blocks) for item in block.list.items))
            else:
                texts.append(block.text or self._plain(block.blocks or []))
        return " ".join(texts).strip()

    def _text(self, inlines: list[anydoc.Inline]) -> str:
        return "".join(map(self._inline, inlines)).replace("~~~~", "")

    def _inline(self, inline: anydoc.Inline) -> str:
        match inline.kind:
            case "line_break":
                return "\n"
            case "checkbox":
                return "☑ " if inline.checked else "☐ "
            case "note_ref":
                return f"[{self._note_numbers.get(inline.note_id or '', '?')}]"
            case "image":
                return f" {inline.alt} " if inline.alt else ""
            case "link":
                text, target = self._text(inline.content or []), inline.target
                is_new = target and target.kind == "external" and text.strip() not in target.value
                return f"{text} ({target.value})" if target and is_new else text
        text, style = inline.text or "", inline.style
        # Struck text no longer holds, and must not read as if it did.
        return f"~~{text}~~" if style and style.strike and text.strip() else text


def _is_bold_line(block: anydoc.Block, text: str) -> bool:
    runs = [inline for inline in block.content or [] if (inline.text or "").strip()]
    is_short = len(text) <= MAX_BOLD_HEADING_CHARACTERS and "\n" not in text
    return is_short and bool(runs) and all(run.style and run.style.bold for run in runs)


def _label(marker: str, number: int) -> str:
    if marker in ("bullet", "decimal"):
        return "-" if marker == "bullet" else f"{number}."
    if marker.endswith("alpha"):
        label = chr(ord("a") + (number - 1) % 26) * min((number + 25) // 26, 10)
    else:
        label, number = "", number % 4000
        for value, letters in _ROMAN + _ROMAN_UNITS:
            times, number = divmod(number, value)
            label += letters * times
    return f"{label.upper() if marker.startswith('upper') else label})"
