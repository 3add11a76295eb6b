"""Which entries of LABJUDGE_TRUSTED_PROXIES can never match. uvicorn passes over them without a word."""

import ipaddress


def unmatchable(trusted_proxies: str) -> list[str]:
    if trusted_proxies == "*":
        return []
    entries = (entry.strip() for entry in trusted_proxies.split(","))
    return [entry for entry in entries if entry and not _is_address_or_network(entry)]


def _is_address_or_network(entry: str) -> bool:
    try:
        ipaddress.ip_network(entry)
    except ValueError:
        return False
    return True
