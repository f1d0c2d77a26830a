"""The one check on every address or path that a person supplies."""

import asyncio
import socket
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast
from urllib.parse import parse_qs, urlsplit

from infra.errors import Forbidden, Invalid, Unavailable
from infra.settings import Settings
from infra.stack.home import Home, read_json

if TYPE_CHECKING:
    from aiohttp import ClientHandlerType, ClientRequest, ClientResponse, ClientSession, TraceConfig
    from aiohttp.abc import AbstractResolver

Address = IPv4Address | IPv6Address

DNS_TIMEOUT = 10
PORTS = {"http": 80, "https": 443}
# IPv6 ranges whose last 32 bits are an IPv4 address: mapped, translated, NAT64 and the old "compatible" form.
_WRAPPERS = tuple(map(ip_network, ["::ffff:0:0/96", "::ffff:0:0:0/96", "64:ff9b::/96", "::/96"]))
# Clouds that serve a machine's credentials from outside the link-local range: AWS, Google, Alibaba, Azure.
_METADATA = frozenset(map(ip_address, ["fd00:ec2::254", "fd20:ce::254", "100.100.100.200", "168.63.129.16"]))
# Through these a process reads its own environment, and raw disks.
_KERNEL_FOLDERS = (Path("/proc"), Path("/sys"), Path("/dev"))


@dataclass(frozen=True)
class Leave:
    """What the operator allows beyond public addresses. `hosts` are names, addresses or CIDR ranges.

    `private` is for the operator's own actions: any private address and any folder.
    """

    hosts: tuple[str, ...] = ()
    folders: tuple[str, ...] = ()
    private: bool = False


async def check_url(settings: Settings, leave: Leave, url: str) -> list[str]:
    """As `check_address`, for an HTTP or HTTPS URL."""
    return await check_address(settings, leave, *host_and_port(url))


async def check_address(
    settings: Settings, leave: Leave, host: str, port: int, *, postgres_source: bool = False
) -> list[str]:
    """The vetted IP addresses. Connect to these: a second look-up of `host` may answer differently.

    A `postgres_source` may share Relevo's own Postgres server, with leave. Its caller refuses Relevo's database.
    """
    if not 0 < port < 65536:
        raise _malformed()
    found = await _resolve(host)
    own = await _own_addresses(_own_services(settings), port)
    shared = postgres_source and await is_own_postgres(settings, found, port)
    for address in map(plain_address, found):
        if _is_among(address, own) and not (shared and _has_leave(leave, host, address)):
            raise Forbidden(
                f"{host}:{port} is one of Relevo's own services. Give another address.",
                es=f"{host}:{port} es un servicio del propio Relevo. Indica otra dirección.",
            )
        admit(leave, host, address)
    return found


async def is_own_postgres(settings: Settings, addresses: Iterable[str], port: int) -> bool:
    servers = _postgres_servers(settings.database_url.get_secret_value()) if settings.database_url else ()
    own = await _own_addresses(servers, port)
    return any(_is_among(plain_address(address), own) for address in addresses)


def http_session(settings: Settings, leave: Leave | None, *traces: "TraceConfig") -> "ClientSession":
    """A connection pool that reaches only vetted addresses, after a redirect too. The caller closes it.

    A refusal comes out of the request as Forbidden. With no `leave`, nothing is checked. It keeps no cookies,
    ignores proxy variables, and never queues a request.
    """
    import aiohttp

    guard = _Guard(settings, leave) if leave else None
    connector = aiohttp.TCPConnector(limit=0, resolver=cast("AbstractResolver | None", guard))
    return aiohttp.ClientSession(
        connector=connector,
        trace_configs=list(traces),
        cookie_jar=aiohttp.DummyCookieJar(),
        middlewares=(guard.check_numeric_host,) if guard else (),
    )


@dataclass(frozen=True)
class _Guard:
    """Stands in for aiohttp's resolver, so that the look-up that is checked is the one that is used."""

    settings: Settings
    leave: Leave

    async def resolve(self, host: str, port: int, family: int = 0) -> list[dict[str, Any]]:
        shared = {"hostname": host, "port": port, "proto": 0, "flags": socket.AI_NUMERICHOST}
        return [
            shared | {"host": found, "family": socket.AF_INET6 if ":" in found else socket.AF_INET}
            for found in await check_address(self.settings, self.leave, host, port)
        ]

    async def check_numeric_host(self, request: "ClientRequest", send: "ClientHandlerType") -> "ClientResponse":
        """aiohttp asks no resolver about a host that looks like an address."""
        from aiohttp.helpers import is_ip_address

        if is_ip_address(host := request.url.raw_host or ""):
            await check_address(self.settings, self.leave, host, request.url.port or 0)
        return await send(request)


def admit(leave: Leave, host: str, address: Address) -> None:
    """Raises Forbidden unless `leave` covers `host` at `address`, which comes from `plain_address`."""
    if address.is_link_local or address.is_multicast or address.is_unspecified or address in _METADATA:
        raise Forbidden(
            f"{host} is a reserved address, to which Relevo never connects. Give the server's own address.",
            es=f"{host} es una dirección reservada a la que Relevo nunca se conecta. Indica la del servidor.",
        )
    if not (_is_public(address) or _has_leave(leave, host, address)):
        raise Forbidden(
            f"{host} is a private address. Ask the operator to allow it for your organisation.",
            es=f"{host} es una dirección privada. Pide al operador que la permita para tu organización.",
        )


def is_loopback(host: str | None) -> bool:
    """By its spelling alone: nothing is looked up."""
    with suppress(ValueError):
        return ip_address(host or "").is_loopback
    return (host or "").lower() == "localhost"


def plain_address(text: str) -> Address:
    """The address that `text` leads to, so that every spelling of it is judged alike."""
    address = ip_address(text.partition("%")[0])
    if isinstance(address, IPv6Address) and int(address) > 1:
        if any(address in wrapper for wrapper in _WRAPPERS):
            return IPv4Address(address.packed[-4:])
        return address.sixtofour or address
    return address


def host_and_port(url: str) -> tuple[str, int]:
    try:
        parts = urlsplit(url)
        host, port = parts.hostname, parts.port
    except ValueError:
        raise _malformed() from None
    # URL parsers disagree on where the host ends when it holds a backslash.
    if parts.scheme not in PORTS or not host or port == 0 or "\\" in parts.netloc:
        raise _malformed()
    return host, port or PORTS[parts.scheme]


def check_path(settings: Settings, leave: Leave, path: str | Path) -> Path:
    """The path with its links resolved. Whoever walks a folder checks each link found inside it too."""
    try:
        real = Path(path).expanduser().resolve()
    except (OSError, RuntimeError, ValueError):
        raise Invalid(
            "That is not a valid path. Check its spelling and its links.",
            es="Esa ruta no es válida. Revisa cómo está escrita y sus enlaces.",
        ) from None
    # The leave is judged first, so that a refusal doesn't tell a stranger where Relevo's data is.
    if not (leave.private or any(_inside(real, Path(f).expanduser().resolve()) for f in leave.folders if f)):
        raise Forbidden(
            f"{path} is outside the folders that your organisation may use. Ask the operator to allow it.",
            es=f"{path} está fuera de las carpetas de tu organización. Pide al operador que la permita.",
        )
    guarded = (settings.home, settings.cache, *_KERNEL_FOLDERS)
    if _inside(real, Path(".env").resolve()) or any(_inside(real, g) or _inside(g, real) for g in guarded):
        raise Forbidden(
            f"{path} holds Relevo's own data or the system's. Choose another path.",
            es=f"{path} contiene datos del propio Relevo o del sistema. Elige otra ruta.",
        )
    return real


def _inside(path: Path, folder: Path) -> bool:
    # By identity as well as by name: macOS ignores letter case, and a bind mount gives a second name.
    return path.is_relative_to(folder) or any(_same_file(step, folder) for step in (path, *path.parents))


def _same_file(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except OSError:
        return False


def _is_public(address: Address) -> bool:
    site_local = isinstance(address, IPv6Address) and address.is_site_local
    return address.is_global and not address.is_reserved and not site_local


def _has_leave(leave: Leave, host: str, address: Address) -> bool:
    return leave.private or any(_covers(allowed, host, address) for allowed in leave.hosts)


def _is_among(address: Address, own: set[Address]) -> bool:
    return address in own or (bool(own) and _is_this_machine(address) and any(map(_is_this_machine, own)))


def _covers(allowed: str, host: str, address: Address) -> bool:
    try:
        return address in ip_network(allowed.strip(), strict=False)
    except ValueError:
        return allowed.strip().lower().rstrip(".") == host.lower().rstrip(".")


def _is_this_machine(address: Address) -> bool:
    """A service that listens on every interface answers on all of these, so they count as one."""
    if address.is_loopback or address.is_unspecified:
        return True
    import psutil

    return any(
        entry.family in (socket.AF_INET, socket.AF_INET6) and plain_address(entry.address) == address
        for entries in psutil.net_if_addrs().values()
        for entry in entries
    )


async def _resolve(host: str) -> list[str]:
    if not host or "\0" in host or "/" in host:
        raise _malformed()
    with suppress(ValueError):
        return [str(ip_address(host.strip("[]")))]
    try:
        async with asyncio.timeout(DNS_TIMEOUT):
            found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except UnicodeError:
        raise _malformed() from None
    except OSError:
        raise Unavailable(
            f"The name {host} could not be resolved. Check its spelling and try again.",
            es=f"No se pudo resolver el nombre {host}. Revisa cómo está escrito e inténtalo de nuevo.",
        ) from None
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))


async def _own_addresses(services: Iterable[tuple[str, int]], port: int) -> set[Address]:
    hosts = {host for host, own_port in services if own_port == port}
    try:
        return {plain_address(found) for host in hosts for found in await _resolve(host)}
    except Unavailable:
        raise Unavailable(
            "The address could not be checked, because a name look-up failed. Try again.",
            es="No se pudo comprobar la dirección porque falló una consulta de nombres. Inténtalo de nuevo.",
        ) from None


def _own_services(settings: Settings) -> Iterable[tuple[str, int]]:
    # The local stack's services also listen on ports that no URL names, such as the file store's filer.
    local_ports = read_json(Home(settings.home).choices).get("ports", {})
    yield from (("127.0.0.1", port) for name, port in local_ports.items() if name != "api")
    if settings.database_url:
        yield from _postgres_servers(settings.database_url.get_secret_value())
    search = settings.opensearch_url and settings.opensearch_url.get_secret_value()
    # Amazon's S3 is shared by everyone, and there the keys, not the address, set Relevo's bucket apart.
    store = None if ".amazonaws.com" in (settings.s3_url or "") else settings.s3_url
    for url, usual in ((settings.temporal_url, [7233]), (search, [9200]), (store, [])):
        if url:
            parts = urlsplit(url if "//" in url else f"//{url}")
            for port in [parts.port] if parts.port else [*usual, PORTS.get(parts.scheme, 0)]:
                yield parts.hostname or "localhost", port


def _postgres_servers(url: str) -> Iterable[tuple[str, int]]:
    """A Postgres URL may list several servers, in its authority or its query, or name a socket's folder."""
    parts = urlsplit(url)
    query = {name: ",".join(values).split(",") for name, values in parse_qs(parts.query).items()}
    listed = parts.netloc.rpartition("@")[2].split(",") + query.get("host", []) + query.get("hostaddr", [])
    for entry in listed:
        server = urlsplit(f"//{entry}" if entry.count(":") < 2 or "[" in entry else f"//[{entry}]")
        host = server.hostname if server.hostname and "%" not in server.hostname else "localhost"
        for port in {server.port or 5432, *map(int, query.get("port", []))}:
            yield host, port


def _malformed() -> Invalid:
    return Invalid(
        "That is not a valid address. A URL looks like https://example.com/path, and a port is 1 to 65535.",
        es="La dirección no es válida. Una URL es como https://example.com/ruta y un puerto va de 1 a 65535.",
    )
