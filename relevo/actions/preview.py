"""What a change would do, as its person sees it before deciding."""

from collections.abc import Sequence

from pydantic import BaseModel

from infra.errors import Language
from infra.text import visible


class Words(BaseModel):
    """Kept in both languages, because the person may switch before deciding."""

    en: str
    es: str


class Difference(BaseModel):
    """With no `before` something is added, and with no `after` removed."""

    label: Words | str
    before: Words | str | None = None
    after: Words | str | None = None
    # The person sees it, and no model does.
    private: bool = False


class Subject(BaseModel):
    """Something that the preview tells of. `kind` names the feature's source check, which says who may read it."""

    kind: str
    id: str


class Preview(BaseModel):
    """It is stale once any part of it comes out differently."""

    title: Words
    differences: Sequence[Difference]
    subjects: Sequence[Subject]
    notes: Sequence[Words] = ()
    # Never shown. For what must not have changed either, such as a row's revision.
    stamp: str = ""


class Line(BaseModel):
    label: str
    before: str | None
    after: str | None


class Shown(BaseModel):
    """A preview in one language."""

    title: str
    differences: list[Line]
    notes: list[str]


def shown(preview: Preview, language: Language, *, for_model: bool = False) -> Shown:
    def said(text: Words | str) -> str:
        # An invisible character could make a value read as another.
        return visible(text if isinstance(text, str) else getattr(text, language))

    lines = [
        Line(
            label=said(one.label),
            before=None if one.before is None else said(one.before),
            after=None if one.after is None else said(one.after),
        )
        for one in preview.differences
        if not (for_model and one.private)
    ]
    return Shown(title=said(preview.title), differences=lines, notes=list(map(said, preview.notes)))
