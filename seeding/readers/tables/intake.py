"""What the files of one import share: the user's column names and the account of what happened."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice

from seeding.errors import InputError
from seeding.progress import Progress, part_of, silent
from seeding.readers.tables.headers import Header

EXAMPLES = 5


@dataclass(frozen=True)
class Intake:
    columns: Mapping[str, str] = field(default_factory=dict)  # role -> header
    progress: Progress = silent
    # For callers that show no account: a row that cannot be used is then an error.
    strict: bool = False
    skipped: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    lines: dict[str, list[int]] = field(default_factory=dict)  # of the skipped rows, by reason
    # The roles in `columns` whose header some file had.
    matched: set[str] = field(default_factory=set)
    # By file name, what someone chose in a preview. Nothing is recognised in those files.
    headers: Mapping[str, Header] = field(default_factory=dict)
    dates: str = ""  # "day-first" or "month-first", if someone said so for every file

    def part(self, start: float, end: float) -> "Intake":
        """The same account, for a step that fills only part of the progress bar."""
        return replace(self, progress=part_of(self.progress, start, end))

    def skip(self, file: str, lines: Collection[int], reason: str) -> None:
        """Count and name rows that are left out."""
        if len(lines) == 0:
            return
        if self.strict:
            raise InputError(f"{place(file, lines)}: {reason}. Correct or remove the row.")
        self.skipped[reason] += len(lines)
        self.lines.setdefault(reason, []).extend(lines)
        self.mention(file, lines, reason)

    def mention(self, file: str, lines: Collection[int], reason: str) -> None:
        """Name rows that are left out, and counted elsewhere."""
        if len(lines):
            self.notes.append(f"{place(file, lines)}: left out ({reason}).")

    def check_roles(self, roles: Collection[str]) -> None:
        for role in self.columns:
            if role not in roles:
                raise InputError(
                    f"The column mapping names the role {role!r}, "
                    f"which is not one of {', '.join(roles)}."
                )

    def check_columns_found(self, name: str) -> None:
        for role, header in self.columns.items():
            if role not in self.matched:
                raise InputError(
                    f"{name} has no column {header!r} to read as {role}. "
                    "Check the header in the column mapping."
                )


def place(file: str, lines: Collection[int]) -> str:
    return f"{file}, {'line' if len(lines) == 1 else 'lines'} {first_few(lines)}"


def first_few(values: Collection[object], most: int = EXAMPLES) -> str:
    shown = ", ".join(str(value) for value in islice(values, most))
    return shown if len(values) <= most else f"{shown} and {len(values) - most:,} more"
