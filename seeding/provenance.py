from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Provenance:
    """Where figures come from. Results that rest on anything but observation must say so."""

    kind: Literal["observed", "estimated", "simulated"] = "observed"
    # One sentence for the researcher, shown beside every such result.
    note: str = ""
