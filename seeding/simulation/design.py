"""What a researcher asks of a simulation."""

from dataclasses import dataclass

from seeding.errors import InputError
from seeding.strategies import strategy_named

# The paper's: 191 finishers in five arms, of 1,611 invited.
PEOPLE = 38
FINISHING = 0.12
# Simulated people in all. This many take some minutes.
MOST_PEOPLE = 1_000_000
# The tests have not been checked on fewer than the first.
PLANNED_SIZES = (10, 15, 20, 30, 45, 70, 100)


@dataclass(frozen=True)
class Design:
    strategies: list[str]
    runs: int
    seed: int = 0
    people: int = PEOPLE  # finishers in each arm; when planning, the most to try
    finishing: float = FINISHING
    power: float = 0.8

    def __post_init__(self) -> None:
        for name in self.strategies:
            strategy_named(name)
        if self.people < 1 or self.runs < 1:
            raise InputError("A simulation needs at least one participant and one run.")
        if not (0 < self.finishing <= 1 and 0 < self.power < 1):
            raise InputError("Give the share who finish and the power between 0 and 1.")
        if self.people * self.runs * len(self.strategies) > MOST_PEOPLE:
            raise InputError(
                f"That is more than {MOST_PEOPLE:,} simulated people. "
                "Ask for fewer runs, participants or conditions."
            )
