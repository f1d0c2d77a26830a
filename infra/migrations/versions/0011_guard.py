"""Where each figure of a reply came from."""

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    pass
