"""Books and their entries.

Nothing that a reader gets may depend on entries hidden from them, so nothing is shared between entries. There is no
table of people or places: an entry holds its own place and its own mentions, each a name with its aliases. "A person"
is the mentions with one name in the entries that the reader sees, and has no id but that name.

A rename or a merge therefore rewrites mentions, entry by entry, and only on entries that the actor sees and may tidy.
It copies nothing from one entry to another: an alias is that same entry's former name, or something the actor typed.
Each rewrite is a `Revision`, the changed fields before and after. Undoing applies the same revisions backwards, which
restores those fields exactly and refuses if one has changed since.
"""

from datetime import date, datetime
from enum import StrEnum
from typing import Annotated, Any
from uuid import UUID

from sqlalchemy import ForeignKey, Index, true
from sqlalchemy.orm import Mapped, mapped_column

from infra.database import Base, Now, OrganisationId, Texts
from relevo.identity.tables import PersonId

BookId = Annotated[UUID, mapped_column(ForeignKey("memoir_books.id", ondelete="CASCADE"))]


class Role(StrEnum):
    OWNER = "owner"
    COAUTHOR = "coauthor"
    READER = "reader"


class Intimacy(StrEnum):
    PRIVATE = "private"
    INTIMATE = "intimate"
    CIRCLE = "circle"
    PUBLIC = "public"


class Book(Base):
    __tablename__ = "memoir_books"

    id: Mapped[UUID] = mapped_column(primary_key=True)
    organisation_id: Mapped[OrganisationId]
    title: Mapped[str]
    allows_analysis: Mapped[bool] = mapped_column(server_default=true())
    created_at: Mapped[Now]


class Member(Base):
    """A book has exactly one owner."""

    __tablename__ = "memoir_members"

    book_id: Mapped[BookId] = mapped_column(primary_key=True)
    person_id: Mapped[PersonId] = mapped_column(primary_key=True, index=True)
    organisation_id: Mapped[OrganisationId]
    role: Mapped[str]
    # Until then it is an invitation, so nobody can push their text into another's searches.
    accepted: Mapped[bool]


class Period(Base):
    """Seen by whoever made it, and by whoever sees an entry that is attached to it."""

    __tablename__ = "memoir_periods"

    id: Mapped[UUID] = mapped_column(primary_key=True)
    organisation_id: Mapped[OrganisationId]
    book_id: Mapped[BookId] = mapped_column(index=True)
    author_id: Mapped[PersonId]
    name: Mapped[str]
    first_day: Mapped[date | None]
    last_day: Mapped[date | None]


class Entry(Base):
    __tablename__ = "memoir_entries"
    __table_args__ = (Index(None, "book_id", "first_day", "created_at", "id"),)

    id: Mapped[UUID] = mapped_column(primary_key=True)
    organisation_id: Mapped[OrganisationId]
    book_id: Mapped[BookId]
    author_id: Mapped[PersonId] = mapped_column(index=True)
    # The day, month or year in which it happened.
    first_day: Mapped[date]
    last_day: Mapped[date]
    precision: Mapped[str]
    title: Mapped[str]
    text: Mapped[str]
    place: Mapped[str]
    # Each is {name, aliases}.
    people: Mapped[list[dict[str, Any]]]
    period_id: Mapped[UUID | None] = mapped_column(ForeignKey("memoir_periods.id"), index=True)
    intimacy: Mapped[str]
    # Rises with every change, an undo included.
    version: Mapped[int]
    created_at: Mapped[Now]

    # Without case or accents, to filter by.
    place_key: Mapped[str]
    place_words: Mapped[Texts]
    people_keys: Mapped[Texts]
    # Digests of its date and words, now and when it was first saved. An import skips what matches one.
    fingerprint: Mapped[str]
    first_fingerprint: Mapped[str]


class Profile(Base):
    """Read by its own person alone."""

    __tablename__ = "memoir_profiles"

    person_id: Mapped[PersonId] = mapped_column(primary_key=True)
    organisation_id: Mapped[OrganisationId]
    # A `profiles.Details`.
    details: Mapped[dict[str, Any]]
    onboarded_at: Mapped[datetime | None]


class Consent(Base):
    """An author's agreement that their entries be sent to a provider. Pointing the provider elsewhere voids it."""

    __tablename__ = "memoir_consents"

    person_id: Mapped[PersonId] = mapped_column(primary_key=True)
    address: Mapped[str] = mapped_column(primary_key=True)
    organisation_id: Mapped[OrganisationId]
    # What the provider was called when they agreed.
    name: Mapped[str]
    granted_at: Mapped[Now]
