from relevo.feature import Feature
from relevo.guard.calculator import CALCULATE

GUARD = Feature(tools=(CALCULATE,))
