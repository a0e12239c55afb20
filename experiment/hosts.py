"""Telling this machine's own names and addresses from others."""

from ipaddress import ip_address


def is_loopback(host: str) -> bool:
    """Whether a name or address can only mean the machine that uses it. Looks nothing up."""
    try:
        address = ip_address(host)
    except ValueError:
        return host.lower().rstrip(".").rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified
