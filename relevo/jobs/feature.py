from relevo.feature import Feature
from relevo.jobs.core import KINDS

JOBS = Feature(jobs=KINDS)
