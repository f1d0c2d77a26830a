from tests.support.sql import *  # noqa: F403
