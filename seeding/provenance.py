from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Provenance:
    """Where figures come from. Results that rest on anything but observation must say so."""

    kind: Literal["observed", "estimated", "simulated"] = "observed"
    # One sentence for the researcher, shown beside every such result.
    note: str = ""


def caveats(**sources: Provenance) -> list[dict[str, str]]:
    """The named sources that were not observed, in a form that can be stored and shown."""
    return [
        {"of": name, "kind": source.kind, "note": source.note}
        for name, source in sources.items()
        if source.kind != "observed"
    ]
