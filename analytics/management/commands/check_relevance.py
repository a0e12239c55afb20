from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from analytics.relevance.page import calibration_table, check_notes
from analytics.reporting.tables import caveat_notes, number
from experiment.catalogue.models import Dataset
from experiment.console import ResultCommand, add_column_argument
from seeding.progress import Progress, part_of


class Command(ResultCommand):
    help = "Score a data set's relevance against judgements that it was not trained on."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("dataset")
        parser.add_argument("file", type=Path, help="a table of item, tag and score, 1 to 5")
        add_column_argument(parser)

    def compute(self, progress: Progress, **options: Any) -> dict[str, Any]:
        from analytics.relevance.checking import check
        from experiment.catalogue import store
        from seeding.readers.roles.judgements import JUDGEMENTS, read_judgements
        from seeding.readers.tables.intake import Intake

        corpus, path = Dataset.named(options["dataset"]).latest_corpus(), options["file"]
        intake = Intake(dict(options["column"]), part_of(progress, 0, 0.1))
        intake.check_roles(JUDGEMENTS.roles)
        judgements = read_judgements(path, store.open_corpus(corpus).folksonomy, intake)
        intake.check_columns_found(path.name)
        result = check(corpus, judgements, part_of(progress, 0.1, 1))
        caveats = caveat_notes(result)
        return result | {"notes": [*intake.notes, *check_notes(result), *caveats]}

    def show(self, result: dict[str, Any]) -> None:
        figures = {"Answers": ("answers", ","), "AUC": ("auc", ".3f"), "MAE": ("mae", ".3f")}
        self.table((label, number(result[key], style)) for label, (key, style) in figures.items())
        table = calibration_table(result)
        self.say("", table.title)
        self.table(table.rows, table.headers)
