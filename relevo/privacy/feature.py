from relevo.feature import Feature
from relevo.privacy.core import CORE
from relevo.privacy.erasing import LEFTOVERS, end_erased_organisations, remove_leftovers

PRIVACY = Feature(
    holdings=CORE, expiries={LEFTOVERS: remove_leftovers, "erased organisations": end_erased_organisations}
)
