from relevo.exports import tables  # noqa: F401
from relevo.feature import Feature

EXPORTS = Feature()
