"""Whether figures were observed, estimated or simulated."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Provenance:
    """Where figures come from. Results that rest on anything but observation must say so."""

    kind: Literal["observed", "estimated", "simulated"] = "observed"
    # One sentence for the researcher, shown beside every such result.
    note: str = ""
    # Likewise, if tags or items have been weeded or merged.
    gardened: str = ""


def caveats(**sources: Provenance) -> list[dict[str, str]]:
    """Sources that were not observed, and any gardening, in a form to store and show."""
    return [
        {"of": name, "kind": source.kind, "note": source.note}
        for name, source in sources.items()
        if source.kind != "observed"
    ] + [
        {"of": "vocabulary", "kind": "gardened", "note": source.gardened}
        for source in sources.values()
        if source.gardened
    ]
