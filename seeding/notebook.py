"""From pandas frames to seed sets and gains, by the same code as the commands."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from warnings import warn

import numpy as np
import pandas as pd

from seeding.candidates import Candidates, used_enough
from seeding.errors import InputError
from seeding.folksonomy import with_added
from seeding.information import entropies
from seeding.protocol import Protocol
from seeding.readers.dataset import read_dataset
from seeding.readers.frames import Columns, Table, as_file, log_as_file
from seeding.readers.roles.applications import read_applications
from seeding.relevance import encoder_source
from seeding.relevance.encoder import open_encoder
from seeding.relevance.estimate import estimate_genome
from seeding.seed_set import describe_seed_set
from seeding.simulation import planning
from seeding.simulation.design import PEOPLE, Design
from seeding.strategies import PAPER_STRATEGIES, PERSONALIZED, strategy_named


class Dataset:
    """A tag log, with whatever else is known. Relevance and usage are estimated if not given.

    `columns` names the header for a role where it is not recognised, as in {"item": "isbn"}.
    `dates` is "day-first" or "month-first", for dates in text that could be either.
    """

    def __init__(
        self,
        applications: Table,
        *,
        relevance: Table | None = None,
        usage: Table | None = None,
        metadata: Table | None = None,
        columns: Columns | None = None,
        dates: str = "",
        protocol: Protocol | None = None,
    ) -> None:
        further = {"relevance": relevance, "usage": usage, "metadata": metadata}
        with TemporaryDirectory() as folder:
            files: dict[str, Any] = {
                name: as_file(table, name, folder)
                for name, table in further.items()
                if table is not None
            }
            log, headers = log_as_file(applications, columns, folder)
            reading = read_dataset(log, **files, columns=headers, dates=dates)
        self._corpus, self._protocol = reading.corpus, protocol or Protocol()
        _warn_of([*reading.notes, *_left_out(reading.skipped)])

    def __repr__(self) -> str:
        log = self._corpus.folksonomy
        return (
            f"<Dataset: {len(log):,} applications, {len(log.tags):,} tags, "
            f"{len(log.items):,} items, {len(log.members):,} members>"
        )

    @property
    def efficiency(self) -> float:
        """I(T; M), in bits."""
        return entropies(self._corpus.folksonomy).efficiency

    def seed_set(
        self, strategy: str = "hybrid", *, member: str | float | None = None, seed: int = 0
    ) -> pd.DataFrame:
        """A row for each tag, best first. `member` is for Personalized, `seed` for Baseline."""
        if strategy_named(strategy).name == PERSONALIZED and member is None:
            raise InputError("Personalized needs `member`, the id of someone who has tagged.")
        if isinstance(member, float | np.floating) and float(member).is_integer():
            member = int(member)
        found = describe_seed_set(self._candidates, strategy, seed, str(member))
        # The caveats come first among the notes, and the frame itself carries those.
        _warn_of(found["notes"][len(found["provenance"]) :])
        columns = ["tag", "score", "filled", "offerable", "items", "titles"]
        return _labelled(pd.DataFrame(found["tags"], columns=columns), found["provenance"])

    def gain(
        self, applications: Table, *, columns: Columns | None = None, dates: str = ""
    ) -> float:
        """The bits of efficiency that these further applications would add."""
        with TemporaryDirectory() as folder:
            log = read_applications(*log_as_file(applications, columns, folder), dates)
        together, skipped = with_added(self._corpus.folksonomy, log)
        _warn_of(_left_out(skipped))
        return entropies(together).efficiency - self.efficiency

    def simulate(
        self,
        strategies: str | Sequence[str] = PAPER_STRATEGIES,
        *,
        participants: int = PEOPLE,
        runs: int = 1,
        seed: int = 0,
    ) -> pd.DataFrame:
        """A row for each arm of a study with this many simulated participants in each."""
        arms = [strategies] if isinstance(strategies, str) else list(dict.fromkeys(strategies))
        design = Design(arms, runs, seed, participants)
        found = planning.simulate(self._candidates, design)
        left_out = [f"{arm} is left out. {why}" for arm, why in found["left_out"].items()]
        _warn_of([*found["shortfalls"], *left_out])
        columns = ["strategy", "applications", "new_pairs", "gain", "gain_interval"]
        frame = pd.DataFrame(found["conditions"].values(), columns=columns).set_index("strategy")
        people = {"of": "participants", "kind": "simulated", "note": "Participants are simulated."}
        return _labelled(frame, [people, *found["provenance"]])

    @cached_property
    def _candidates(self) -> Candidates:
        corpus, protocol = self._corpus, self._protocol
        if (genome := corpus.genome) is None:
            tags = np.flatnonzero(used_enough(corpus.folksonomy, protocol, estimated=True))
            with TemporaryDirectory() as cache:
                encoder = open_encoder(encoder_source(), Path(cache))
                genome = estimate_genome(corpus, tags, encoder=encoder)
        return Candidates(corpus, genome, protocol)


def _labelled(frame: pd.DataFrame, caveats: Sequence[Mapping[str, str]]) -> pd.DataFrame:
    """In a column, so that the label stays with the figures when they are saved or joined."""
    basis = ", ".join(f"{caveat['kind']} {caveat['of']}" for caveat in caveats)
    frame["basis"] = basis or "observed"
    frame.attrs["notes"] = [caveat["note"] for caveat in caveats]
    return frame


def _left_out(skipped: Mapping[str, int]) -> list[str]:
    return [f"Rows left out, {reason}: {rows:,}." for reason, rows in skipped.items()]


def _warn_of(notes: Sequence[str]) -> None:
    for note in notes:
        warn(note, stacklevel=3)
