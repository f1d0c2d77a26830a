"""What a turn is told, and does, about the PDFs attached in its conversation."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

import orjson

from relevo.attachments.service import MAX_PER_MESSAGE, alive
from relevo.attachments.tables import Attachment
from relevo.identity.actor import Actor
from relevo.runtime import Work

READ_PDF = "read_pdf"


@dataclass(frozen=True)
class Attached:
    readable: Sequence[Attachment] = ()
    # The names of those that have expired.
    gone: Sequence[str] = ()

    def told(self, question: str) -> str:
        """The question as the model gets it. Names are JSON, so that none can pass for an instruction of ours."""
        notes = [question]
        if files := [{"attachment": file.id, "name": file.name, "pages": file.pages} for file in self.readable]:
            notes.append(f"(Attached PDFs, which `{READ_PDF}` reads: {orjson.dumps(files).decode()})")
        if self.gone:
            notes.append(f"(These attachments expired, and must be attached again: {orjson.dumps(self.gone).decode()})")
        return "\n\n".join(notes)


async def attached_to(work: Work, actor: Actor, listed: Sequence[dict[str, Any]]) -> Attached:
    """`listed` are the `{id, name}` of this turn and of the earlier ones, oldest first."""
    if not listed:
        return Attached()
    readable = await alive(work, actor, {UUID(file["id"]) for file in listed})
    names = {file.name for file in readable}
    gone = list(dict.fromkeys(file["name"] for file in listed if file["name"] not in names))
    return Attached(readable[: 2 * MAX_PER_MESSAGE], gone[-MAX_PER_MESSAGE:])
