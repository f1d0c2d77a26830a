"""Changes that wait for a person, and their undoing."""

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    pass
