"""Settings: RELEVO_* variables, then ./.env, then what `relevo up` wrote for its local services."""

import os
from ipaddress import ip_network
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field, FilePath, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from infra.errors import Invalid, Language

Folder = Annotated[Path, AfterValidator(lambda path: path.expanduser().resolve())]


def _default_folder(for_root: str, for_others: str) -> Path:
    # Postgres and OpenSearch refuse to run as root, and another user can't enter root's home.
    return Path(for_root if os.geteuid() == 0 else for_others)


def _networks(listed: str) -> str:
    return ",".join(str(ip_network(item, strict=False)) for item in listed.replace(",", " ").split())


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="RELEVO_", env_ignore_empty=True, extra="ignore", frozen=True)

    home: Folder = Field(default_factory=lambda: _default_folder("/var/lib/relevo", "~/.relevo"))
    cache: Folder = Field(default_factory=lambda: _default_folder("/var/cache/relevo", "~/.cache/relevo"))
    installation: str = Field("relevo", pattern=r"^[a-z][a-z0-9-]{2,40}$")
    public_url: str = "http://127.0.0.1:3000"
    issuer: str = "relevo"
    session_hours: float = Field(12, gt=0)
    # Addresses or CIDR ranges, separated by commas, whose X-Forwarded-For is believed.
    trusted_proxies: Annotated[str, AfterValidator(_networks)] = ""
    # Open at one time in one API process, streams included. One caller gets half.
    max_requests: int = Field(2_000, ge=2)
    max_websockets: int = Field(10_000, ge=2)
    # Waiting or being answered, in the whole installation.
    max_running_turns: int = Field(5_000, ge=1)
    # Touched every five seconds while the process serves, for the health check of a worker, which has no port.
    pulse_file: Path | None = None
    # An OTLP/HTTP collector, such as http://127.0.0.1:4318. Without one, no trace is made.
    otlp_url: str | None = Field(None, pattern=r"^https?://")
    metrics_token: SecretStr | None = Field(None, min_length=16)
    log_level: Annotated[Literal["info", "warning", "error"], BeforeValidator(str.lower)] = "warning"
    admin_email: str = "admin@relevo.localhost"
    language: Language = "es"
    brand_color: str = Field("#0f766e", pattern=r"^#[0-9a-fA-F]{6}$")

    database_url: SecretStr | None = None
    database_pool: int = Field(20, ge=2)
    temporal_url: str | None = None
    temporal_namespace: str = "default"
    # Each of the next four turns TLS on.
    temporal_tls: bool = False
    temporal_api_key: SecretStr | None = None
    temporal_ca_file: FilePath | None = None
    # One PEM file with the client certificate and its key.
    temporal_client_file: FilePath | None = None
    opensearch_url: SecretStr | None = None
    opensearch_ca_file: FilePath | None = None
    s3_url: str | None = None
    s3_bucket: str = "relevo"
    s3_region: str = "us-east-1"
    s3_access_key: str | None = None
    s3_secret_key: SecretStr | None = None

    model: str | None = None
    model_url: str | None = None
    model_key: SecretStr | None = None
    model_profile: str | None = None
    model_window: int = Field(32_000, ge=2_000)
    model_tools: bool = True
    model_timeout: float = Field(60, gt=0)
    # Once a turn's model calls have used this many, the model gets no more tools and must answer.
    turn_tokens: int = Field(120_000, ge=1)
    # Scheduled runs that may be using the processor at one time, across all workers.
    agent_runs_at_once: int = Field(2, ge=1)
    pending_change_hours: float = Field(168, gt=0, le=8_760)

    embedding_model: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    # With an address, the embedding model is asked there, in OpenAI's protocol, instead of being run here.
    embedding_url: SecretStr | None = None
    embedding_key: SecretStr | None = None
    rerank_model: str = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
    # A Whisper model on the Hugging Face hub, or a folder.
    speech_model: str = "openai/whisper-base"

    smtp_host: str | None = None
    smtp_port: int = Field(587, ge=1, le=65_535)
    # Unset: TLS on port 465, none for a server on this machine, and otherwise STARTTLS.
    smtp_security: Literal["starttls", "tls", "none"] | None = None
    smtp_ca_file: Path | None = None
    smtp_from: str | None = None
    smtp_user: str | None = None
    smtp_password_file: Path | None = None
    # The wait after a delivery's first failure. Each later one is twice as long, up to 256 times this.
    notice_retry_seconds: float = Field(5, gt=0, le=3_600)

    # A Nominatim server for the memoir's places. Without one they come from the offline gazetteer.
    nominatim_url: str | None = None

    max_pages: int = Field(2_000, ge=1)
    max_file_mb: int = Field(200, ge=1)
    conversions_at_once: int = Field(2, ge=1)
    conversion_days: int = Field(7, ge=1)
    conversion_memory_mb: int = Field(2_048, ge=256)
    conversion_seconds: int = Field(120, ge=1)

    @property
    def local_env(self) -> Path:
        """Where `relevo up` writes the addresses and credentials of the services that it started."""
        return self.home / "local.env"

    @property
    def keys(self) -> Path:
        return self.home / "keys"


def load_settings(*, local: bool = True) -> Settings:
    """With `local=False`, only what the operator set: a service whose URL is then None is ours to start."""
    try:
        settings = Settings(_env_file=".env")
        return Settings(_env_file=(settings.local_env, ".env")) if local else settings
    except ValidationError as error:
        problem = error.errors()[0]
        raise Invalid(f"RELEVO_{str(problem['loc'][0]).upper()} is not valid: {problem['msg']}.") from None
