"""One OpenSearch node. Java is run directly: the stock script starts three more JVMs first."""

import json
import zipfile
from collections.abc import Sequence
from pathlib import Path

from infra.stack.services.site import LOOPBACK, Prepared, Site, http_get

PACKAGES = ("opensearch ==3.5.0", "openjdk 25.*")
JAVA_OPTIONS = (
    "-Xms512m",
    "-Xmx512m",
    "-XX:+UseSerialGC",
    # Ten times the defaults: the optimising compiler leaves start-up code alone and still gets the scoring loops.
    "-XX:Tier4InvocationThreshold=50000",
    "-XX:Tier4MinInvocationThreshold=6000",
    "-XX:Tier4CompileThreshold=150000",
    "-XX:Tier4BackEdgeThreshold=400000",
    "-XX:+UseCompactObjectHeaders",
    "-XX:+ExitOnOutOfMemoryError",
    "-XX:MaxDirectMemorySize=256m",
    "-XX:-UsePerfData",
    "--add-modules=jdk.incubator.vector",
    "--enable-native-access=ALL-UNNAMED",
    "-Djava.awt.headless=true",
    "-Djava.locale.providers=SPI,CLDR",
    "-Dio.netty.noUnsafe=true",
    "-Dio.netty.noKeySetOptimization=true",
    "-Dio.netty.recycler.maxCapacityPerThread=0",
    "-Dlog4j.shutdownHookEnabled=false",
    "-Dlog4j2.disable.jmx=true",
    "-Dorg.apache.lucene.store.MMapDirectory.sharedArenaMaxPermits=1",
)
OPTIONS = {
    "cluster.name": "relevo",
    "node.name": "relevo",
    "discovery.type": "single-node",
    "network.host": LOOPBACK,
    # By default a disk that is 95% full turns every index read-only, with many gigabytes still free.
    "cluster.routing.allocation.disk.watermark.low": "300mb",
    "cluster.routing.allocation.disk.watermark.high": "200mb",
    "cluster.routing.allocation.disk.watermark.flood_stage": "100mb",
    # This breaker counts garbage as memory in use, which in a small heap refuses healthy requests.
    "indices.breaker.total.use_real_memory": False,
}
LOGGING = """\
appender.console.type = Console
appender.console.name = console
appender.console.layout.type = PatternLayout
appender.console.layout.pattern = %d{ISO8601} %p %c{1} %m%n
rootLogger.level = warn
rootLogger.appenderRef.console.ref = console
logger.node.name = org.opensearch.node
logger.node.level = info
"""


def prepare(site: Site, plugins: Sequence[Path] = ()) -> Prepared:
    """`plugins` are zip files, as OpenSearch publishes them."""
    port = site.port("http")
    stock = site.prefix / "libexec/opensearch"
    (stock / "plugins").mkdir(exist_ok=True)
    options = OPTIONS | {
        "http.port": port,
        "transport.port": site.port("transport"),
        "path.data": str(site.folder / "data"),
        "path.logs": str(site.folder / "tmp"),
    }
    site.make_folder("config")
    site.write("config/opensearch.yml", json.dumps(options, indent=2))
    site.write("config/log4j2.properties", LOGGING)
    command = [
        *("java", *JAVA_OPTIONS, f"-javaagent:{stock}/agent/opensearch-agent.jar"),
        f"-Djava.io.tmpdir={site.folder}/tmp",
        f"-Dopensearch.path.home={_home_with(plugins, site, stock) if plugins else stock}",
        f"-Dopensearch.path.conf={site.folder}/config",
        "-Dopensearch.distribution.type=tar",
        *("-cp", f"{stock}/lib/*", "org.opensearch.bootstrap.OpenSearch"),
    ]
    url = f"http://{LOOPBACK}:{port}"
    probe = f"{url}/_cluster/health?wait_for_no_initializing_shards=true&timeout=1s"
    return site.program(command, lambda: http_get(probe)[0] == 200, LC_ALL="C.UTF-8"), {"opensearch_url": url}


def _home_with(plugins: Sequence[Path], site: Site, stock: Path) -> Path:
    """OpenSearch loads plugins only from its home, and the stock one is shared by every installation."""
    home = site.folder / "home"
    home.mkdir()
    for name in ("bin", "lib", "modules"):
        (home / name).symlink_to(stock / name)
    for plugin in plugins:
        with zipfile.ZipFile(plugin) as files:
            files.extractall(home / "plugins" / plugin.stem)
    return home
