"""The tables of docs/method/evaluation.md: `python -m benchmarks.accuracy.recommenders DATA`.

DATA is a folder that holds `hetrec-lastfm` and any of the other data sets named below.
"""

from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.accuracy.tagrec import LASTFM
from seeding.readers.dataset import read_dataset
from seeding.recommend.bootstrap import MEASURES
from seeding.recommend.evaluation import Evaluation
from seeding.recommend.methods import METHODS, method_named
from seeding.recommend.posts import posts_of
from tests.installation import Installation

MAIN = "hetrec-lastfm"
OTHERS = "hetrec-movielens", "flickr-dresden", "stackexchange-bicycles-meta", "citeulike-a"
PARTS = "published", "others"


class Tables:
    def __init__(self, tagseed: Installation, data: Path, names: list[str]) -> None:
        self.tagseed, self.data, self.names = tagseed, data, names
        self._scored: dict[Path, dict[str, Any]] = {}

    def published(self) -> None:
        names = [name for name in LASTFM if name in self.names]
        ours = self._accuracy(self.data / MAIN, names)
        _head("Method", "Slides", "TagRec", "nDCG@10", "F1@5", "MRR@10", "MAP@10")
        for name, own in ours.items():
            theirs = _figure(LASTFM[name].slides, ".3f"), _figure(LASTFM[name].ndcg, ".4f")
            _row(f"`{name}`", *theirs, *(f"{own[measure]:.4f}" for measure in MEASURES))

    def others(self) -> None:
        folders = [self.data / name for name in (MAIN, *OTHERS) if (self.data / name).exists()]
        found = [self._accuracy(folder, allowed(folder, self.names)) for folder in folders]
        for completes in False, True:
            names = [name for name in self.names if METHODS[name].completes == completes]
            if not names:
                continue
            _head("Completing" if completes else "Whole posts", *(one.name for one in folders))
            counts = [[own[name]["test_posts"] for name in names if name in own] for own in found]
            _row("Test posts", *(_figure(max(own, default=None), ",") for own in counts))
            for name in names:
                cells = (_figure(own.get(name, {}).get("ndcg"), ".3f") for own in found)
                _row(f"`{name}`", *cells)

    def _accuracy(self, folder: Path, names: list[str]) -> dict[str, Any]:
        if folder not in self._scored:
            self.tagseed.json("import_dataset", folder, "--name", folder.name)
        scored = self._scored.setdefault(folder, {})
        for name in names:
            if name not in scored:
                scored |= self.tagseed.json("evaluate", folder.name, "--method", name)["methods"]
        return {name: scored[name] for name in names}


def allowed(folder: Path, names: list[str]) -> list[str]:
    evaluation = Evaluation(posts_of(read_dataset(folder).corpus))
    return [name for name in names if not evaluation.objection(METHODS[name])]


def _figure(value: float | None, style: str) -> str:
    return "" if value is None else format(value, style)


def _head(*headers: str) -> None:
    print(f"\n| {' | '.join(headers)} |\n|{'---|' * len(headers)}", flush=True)


def _row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--method", nargs="+", default=list(METHODS))
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    options = parser.parse_args()
    names = [method_named(name).name for name in options.method]
    with TemporaryDirectory() as folder, Installation(folder) as tagseed:
        tables = Tables(tagseed, options.data.resolve(), names)
        for part in options.only:
            getattr(tables, part)()


if __name__ == "__main__":
    main()
