"""What a login may do besides reading."""

from dataclasses import dataclass


@dataclass(frozen=True, order=True)
class Right:
    """In the engine's own words, which are those of the REVOKE that takes it away."""

    privilege: str
    on: str = ""
    # The role that gives it, when that is not the login itself.
    through: str = ""

    def __str__(self) -> str:
        return self.privilege + (f" ON {self.on}" if self.on else "") + (f" ({self.through})" if self.through else "")
