"""`python -m tests.search.with_knn [COMMAND ...]` runs a command against an OpenSearch with the k-NN plugin.

The default command is the tests that depend on the kind of index. Maven's client fetches the plugin, once.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from pydantic import SecretStr

from infra.settings import Settings
from infra.stack.home import Home
from infra.stack.programs import install
from infra.stack.running import SERVICES, start_services
from infra.stack.services import opensearch
from infra.stack.services.site import Site
from infra.stack.supervisor import supervising

VERSION = f"{opensearch.PACKAGES[0].partition('==')[2]}.0"
TESTS = [sys.executable, "-m", "pytest", "-q", "tests/search/test_search.py", "tests/search/test_model_change.py"]


def plugin(settings):
    kept = settings.cache / "plugins" / f"opensearch-knn-{VERSION}.zip"
    if not kept.exists():
        if not shutil.which("mvn"):
            sys.exit("Maven's `mvn` fetches the k-NN plugin. Install it and try again.")
        kept.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=kept.parent) as folder:
            artifact = f"-Dartifact=org.opensearch.plugin:opensearch-knn:{VERSION}:zip"
            fetch = ["mvn", "--quiet", "--batch-mode", "dependency:copy", artifact, f"-DoutputDirectory={folder}"]
            subprocess.run(fetch, cwd=folder, check=True)
            Path(folder, kept.name).rename(kept)
    return kept


def main():
    with tempfile.TemporaryDirectory(prefix="relevo-knn-") as home, supervising(Home(Path(home))) as supervisor:
        # A developer's own services must stay out of it.
        settings = Settings(home=home, **{setting: None for setting, _, _ in SERVICES.values()})
        site = Site("opensearch", supervisor.home, install(settings, *opensearch.PACKAGES))
        program, address = opensearch.prepare(site, [plugin(settings)])
        supervisor.start(program)
        others = settings.model_copy(update={"opensearch_url": SecretStr(address["opensearch_url"])})
        start_services(others, supervisor, **address)
        environment = {**os.environ, "RELEVO_TEST_HOME": home, "TEST_EXPECTS_KNN": "1"}
        return subprocess.run(sys.argv[1:] or TESTS, env=environment).returncode


if __name__ == "__main__":
    sys.exit(main())
