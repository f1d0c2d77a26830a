"""SeaweedFS as the S3 store. Its inner servers would hand objects to anyone, so each of them is locked."""

import signal
from dataclasses import replace
from datetime import UTC, datetime
from ipaddress import ip_address
from pathlib import Path

from infra.stack.services.site import LOOPBACK, Prepared, Site, http_get

PACKAGES = ("seaweedfs ==4.18",)
SERVERS = ("master", "volume", "filer", "s3")
OPTIONS = (
    f"-ip={LOOPBACK}",
    f"-ip.bind={LOOPBACK}",
    "-dir=data",
    "-disableHttp",  # The master's HTTP interface gives out the tokens that the volume server asks for.
    "-master.peers=none",
    "-master.telemetry=false",
    "-master.volumeSizeLimitMB=256",
    "-volume.max=10000",
    "-volume.minFreeSpace=100MiB",
    "-volume.preStopSeconds=0",
    "-filer",
    "-filer.localSocket=filer.sock",  # Relative, so that the length of the home's path doesn't matter.
    "-s3",
    "-s3.localSocket=s3.sock",
    "-s3.iam=false",
    "-s3.port.iceberg=0",
)


def prepare(site: Site) -> Prepared:
    ports = {name: site.port(name) for server in SERVERS for name in (f"{server}.port", f"{server}.port.grpc")}
    access_key, secret_key = site.secret("access_key"), site.secret("secret_key")
    site.make_folder("data")
    site.write("grpc.pem", _certificate())
    site.write("master.toml", "[master.volume_growth]\ncopy_1 = 1\n")
    site.write("security.toml", _security(site))
    url = f"http://{LOOPBACK}:{ports['s3.port']}"
    program = site.program(
        ["weed", "-logtostderr", "server", *OPTIONS, *(f"-{name}={port}" for name, port in ports.items())],
        lambda: http_get(f"{url}/healthz")[0] == 200,
        AWS_ACCESS_KEY_ID=access_key,
        AWS_SECRET_ACCESS_KEY=secret_key,
    )
    # No option moves these sockets, which only the service's user can open.
    sockets = tuple(Path(f"/tmp/seaweedfs-{name}-grpc-{ports[f'{name}.port.grpc']}.sock") for name in SERVERS)
    # Asked to stop, it closes its master first and then waits for it. Every write it confirmed is in its files.
    program = replace(program, stop_signal=signal.SIGKILL, leftovers=sockets)
    return program, {"s3_url": url, "s3_access_key": access_key, "s3_secret_key": secret_key}


def _security(site: Site) -> str:
    tokens = ("signing", "signing.read", "filer_signing", "filer_signing.read")
    sections = [f'[jwt.{name}]\nkey = "{site.secret(name)}"' for name in tokens]
    sections.append('[grpc]\nca = "grpc.pem"')
    sections += [f'[grpc.{name}]\ncert = "grpc.pem"\nkey = "grpc.pem"' for name in (*SERVERS, "client")]
    return "\n".join(sections) + "\n"


def _certificate() -> str:
    """A key and its self-signed certificate: the inner servers talk gRPC only to whoever holds it."""
    from cryptography import x509
    from cryptography.hazmat.primitives.asymmetric import ec
    from cryptography.hazmat.primitives.hashes import SHA256
    from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string("CN=relevo")
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        .not_valid_before(datetime(2000, 1, 1, tzinfo=UTC))
        .not_valid_after(datetime(9999, 1, 1, tzinfo=UTC))
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address(LOOPBACK))]), critical=False)
        .sign(key, SHA256())
    )
    private = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    return (certificate.public_bytes(Encoding.PEM) + private).decode()
