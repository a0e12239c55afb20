"""What a table is made of. One definition both writes a column and describes it."""

from dataclasses import dataclass, replace
from typing import Literal

from experiment.spreadsheets import FORMULA

FORMATS = {"csv": "CSV", "xlsx": "Excel workbook", "parquet": "Parquet"}
_SQL_TYPES = {
    "text": "VARCHAR",
    "integer": "BIGINT",
    "number": "DOUBLE",
    "boolean": "BOOLEAN",
    "date": "DATE",
    "time": "TIMESTAMPTZ",
}


@dataclass(frozen=True)
class Column:
    name: str
    kind: Literal["text", "integer", "number", "boolean", "date", "time"]
    meaning: str
    sql: str = ""  # over its table's source; if blank, the source's column of the same name

    def written_as(self, form: str) -> str:
        """SQL for the column in one of the FORMATS."""
        given = self.sql or f'"{self.name}"'
        value = f"CAST({given} AS {_SQL_TYPES[self.kind]})"
        match form, self.kind:
            case "csv" | "xlsx", "time":
                # Text in a workbook too, as its own times cannot carry an offset.
                return f"strftime(make_timestamp(epoch_us({value})), '%Y-%m-%dT%H:%M:%S.%f+00:00')"
            case "xlsx", "date":
                return f"CAST({value} AS VARCHAR)"
            case "csv", "text":
                is_formula = f"regexp_matches({value}, $${FORMULA}$$)"
                return f"CASE WHEN {is_formula} THEN '''' || {value} ELSE {value} END"
        return value


@dataclass(frozen=True)
class Table:
    name: str
    meaning: str
    source: str  # SQL after FROM, over the copies that `reading` makes
    columns: tuple[Column, ...]

    def query(self, form: str) -> str:
        columns = ", ".join(f'{one.written_as(form)} AS "{one.name}"' for one in self.columns)
        return f"SELECT {columns} FROM {self.source}"

    def read_from(self, source: str) -> "Table":
        """The same table, from a source that holds its finished columns."""
        columns = tuple(replace(one, sql="") for one in self.columns)
        return replace(self, source=source, columns=columns)
