"""Mail addresses as people write them, and as mail servers do."""

import re

import idna

_ADDRESS = re.compile(r"[\w.!#$%&'*+/=?^`{|}~-]+@[\w.-]+", re.ASCII)


def wire_address(address: str) -> str:
    """As any SMTP server takes it; blank if it cannot be written so."""
    local, _, domain = address.rpartition("@")
    try:
        # Not Python's own codec, by which straße.de becomes strasse.de: someone else's domain.
        domain = domain if domain.isascii() else idna.encode(domain, uts46=True).decode()
    except UnicodeError:
        return ""
    return written if _ADDRESS.fullmatch(written := f"{local}@{domain}") else ""


def spellings(address: str) -> set[str]:
    """A reported address, and how it may have been written before `wire_address`."""
    local, _, domain = address.rpartition("@")
    try:
        return {address, f"{local}@{idna.decode(domain)}"} if "xn--" in domain else {address}
    except UnicodeError:
        return {address}
