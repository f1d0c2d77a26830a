from relevo.actions.expiry import expire_actions
from relevo.actions.reading import SOURCE_KIND, readable_actions
from relevo.feature import Feature

ACTIONS = Feature(expiries={"actions": expire_actions}, source_checks={SOURCE_KIND: readable_actions})
