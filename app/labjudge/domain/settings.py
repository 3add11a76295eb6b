"""What an operator may set, each as an environment variable: `data_dir` is `LABJUDGE_DATA_DIR`."""

from pathlib import Path
from typing import Literal

import platformdirs
from pydantic import Field, PositiveInt, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from labjudge.domain.encodings import code_page_of_programs
from labjudge.domain.errors import Refusal

_NEEDS = (
    ("oidc_issuer", "oidc_client_id"),
    ("oidc_issuer", "oidc_client_secret"),
    ("oidc_client_id", "oidc_issuer"),
    ("oidc_match", "oidc_claim"),
)


def _usual_data_dir() -> Path:
    try:
        return platformdirs.user_data_path("labjudge", appauthor=False)
    except RuntimeError:
        # There is no home, which matters only to a command that opens a database there.
        return Path("~/.local/share/labjudge")


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="LABJUDGE_", env_ignore_empty=True, frozen=True)

    data_dir: Path = Field(default_factory=_usual_data_dir)
    database_url: str | None = Field(default=None, repr=False)
    """By default, an SQLite file in `data_dir`."""
    prepared_statements: bool = True
    """Turn them off behind a pooler that shares PostgreSQL's connections by the transaction."""
    public_url: str | None = Field(default=None, pattern=r"^https?://[^/\s]+/?$")
    """Where users reach the site, for one-time links. By default, the address of the request."""
    trusted_proxies: str = "127.0.0.1,::1"
    """Addresses and networks whose X-Forwarded-For and X-Forwarded-Proto are believed."""
    time_zone: str = "Europe/Warsaw"
    """Of a new course that names none."""
    uploads_per_minute: PositiveInt = 20
    """By one student, trial runs included."""
    session_days: int = Field(default=14, ge=1, le=3650)
    link_days: int = Field(default=14, ge=1, le=3650)
    min_free_mib: int = Field(default=64, ge=0)
    """With less free space beside an SQLite database, uploads are refused, so that those taken can still be graded."""
    slots: PositiveInt | None = None
    """How many submissions a worker grades at once. By default, one for each core."""
    oidc_issuer: str = ""
    """With it, people can sign in through this OpenID Connect provider."""
    oidc_client_id: str = ""
    oidc_client_secret: SecretStr = SecretStr("")
    oidc_scopes: str = "openid email profile"
    oidc_claim: str = ""
    """By which a first sign-in finds a person. By default, a verified e-mail address."""
    oidc_match: Literal["email", "login", "student_id"] = "email"
    """What `oidc_claim` holds."""
    passwords: Literal["everyone", "admins"] = "everyone"
    """Who may sign in with one."""
    metrics_token: SecretStr | None = None
    log_format: Literal["auto", "json", "text"] = "auto"
    log_level: str = Field(default="INFO", pattern="(?i)^(debug|info|warning|error)$")

    def site_url(self, asked_at: str) -> str:
        """With no slash at its end. `asked_at` is the address that the request came to."""
        return (self.public_url or asked_at).rstrip("/")


def read_settings() -> Settings:
    code_page_of_programs()  # an unknown one is refused at the start, and not at the first upload
    try:
        settings = Settings()
    except ValidationError as error:
        first = error.errors()[0]
        raise Refusal("settings.invalid", name=f"LABJUDGE_{first['loc'][0]}".upper(), reason=first["msg"]) from None
    for name, needed in _NEEDS:
        if name in settings.model_fields_set and not getattr(settings, needed):
            raise Refusal("settings.needs", name=f"LABJUDGE_{name}".upper(), needed=f"LABJUDGE_{needed}".upper())
    return settings
