from relevo.evaluation.scratch import remove_abandoned
from relevo.feature import Feature

EVALUATION = Feature(expiries={"scratch spaces": remove_abandoned})
