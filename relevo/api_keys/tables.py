from uuid import UUID

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from infra.database import Base, Now, OrganisationId


class ApiKey(Base):
    __tablename__ = "api_keys"

    id: Mapped[UUID] = mapped_column(primary_key=True)
    organisation_id: Mapped[OrganisationId]
    person_id: Mapped[int] = mapped_column(ForeignKey("people.id", ondelete="CASCADE"), index=True)
    # The person's, when it was made: whoever stole a session could have made a key, so ending sessions ends keys.
    session_version: Mapped[int]
    name: Mapped[str]
    digest: Mapped[str] = mapped_column(unique=True)
    last_characters: Mapped[str]
    # The largest tool result that the client with this key takes over MCP.
    result_kb: Mapped[int]
    created_at: Mapped[Now]
