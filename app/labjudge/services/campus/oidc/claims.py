"""What a provider's claims say that a class list could also say."""

import unicodedata
from dataclasses import dataclass
from typing import Any

from labjudge.domain.settings import Settings
from labjudge.services.names import MAX_LINE, number_key

# Entra ID never sends the first. It sends the second, if set up to, when the address's domain is verified.
_VERIFIED = ("email_verified", "xms_edov")


@dataclass(frozen=True, slots=True)
class Details:
    """In lower case, and empty where the provider does not stand behind one."""

    email: str = ""
    login: str = ""
    student_id: str = ""

    @property
    def listable(self) -> str:
        """As `vouching` compares it."""
        return number_key(self.student_id) or self.email


def details_in(claims: dict[str, Any], settings: Settings) -> Details:
    verified = next((claims[name] for name in _VERIFIED if name in claims), None)
    found = {"email": _text(claims.get("email")) if verified in (True, "true", "1") else ""}
    if named := _text(claims.get(settings.oidc_claim)):
        found[settings.oidc_match] = named
    return Details(**found)


def tells_enough(claims: dict[str, Any], settings: Settings) -> bool:
    return settings.oidc_claim in claims if settings.oidc_claim else bool(details_in(claims, settings).email)


def merged(token: dict[str, Any], user_info: dict[str, Any]) -> dict[str, Any]:
    """The token's claims win. An address counts as verified only on the word of the source that gave it."""
    both = user_info | token
    for source in (token, user_info):
        if source.get("email") == both.get("email") and any(name in source for name in _VERIFIED):
            return _without_verification(both) | {name: source[name] for name in _VERIFIED if name in source}
    return _without_verification(both)


def _without_verification(claims: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in claims.items() if name not in _VERIFIED}


def _text(claim: object) -> str:
    if isinstance(claim, list) and len(claim) == 1:  # as attributes from LDAP come
        claim = claim[0]
    text = str(claim).strip() if type(claim) in (str, int) else ""
    # The kelvin sign, which is not normalised, would turn into another person's k.
    is_plain = len(text) <= MAX_LINE and text.isprintable() and unicodedata.is_normalized("NFC", text)
    return text.lower() if is_plain else ""
