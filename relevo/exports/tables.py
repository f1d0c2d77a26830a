from datetime import datetime
from uuid import UUID

from sqlalchemy.orm import Mapped, mapped_column

from infra.database import Base, Now, OrganisationId


class Export(Base):
    __tablename__ = "exports"

    id: Mapped[UUID] = mapped_column(primary_key=True)
    organisation_id: Mapped[OrganisationId]
    file_name: Mapped[str]
    size: Mapped[int]
    # Signs this export's link and no other, so that no change of the installation's keys ends a link early.
    sealed_key: Mapped[bytes]
    expires_at: Mapped[datetime] = mapped_column(index=True)
    created_at: Mapped[Now]
