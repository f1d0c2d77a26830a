from functools import partial

from relevo.conversions.expiry import expire_conversions, fail_lost_conversions
from relevo.conversions.tables import FILES, Conversion
from relevo.documents.copies import expire_copies
from relevo.documents.originals import expire_unowned
from relevo.feature import Feature

CONVERSIONS = Feature(
    expiries={
        "conversions": expire_conversions,
        "lost conversions": fail_lost_conversions,
        "stray conversions": partial(expire_unowned, FILES, Conversion.id),
        "scratch files": expire_copies,
    }
)
