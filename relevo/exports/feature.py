from relevo.exports.service import expire_exports
from relevo.feature import Feature

EXPORTS = Feature(expiries={"exports": expire_exports})
