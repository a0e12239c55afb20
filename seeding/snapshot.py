"""Immutable folders of arrays and JSON, named by the hash of what they hold.

A snapshot carries its own vocabularies, never database keys, and holds no pickle.
"""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from seeding.corpus import Corpus
from seeding.errors import InputError
from seeding.event_log import EventLog
from seeding.folksonomy import Folksonomy
from seeding.genome import Genome
from seeding.judgements import judgements_of
from seeding.provenance import Provenance
from seeding.recommend.base import Fitted
from seeding.recommend.posts import Posts
from seeding.structured.lexicon import Lexicon
from seeding.structured.value import TagValues
from seeding.usage import COUNTS, Usage

FORMAT = 1
_MANIFEST = "manifest.json"
_EVENTS = "events.parquet"
_VOCABULARIES = ("tags", "items", "members")
_APPLICATIONS = ("tag", "item", "member", "time")
_FOLLOWS = ["member", "follows"]
_POSTS = ("member", "item", "time", "starts", "tag")
_MATRIX = ("data", "indices", "indptr")


def write_corpus(corpus: Corpus, root: Path) -> str:
    """Gives the digest. The genome and the judgements are snapshots of their own."""
    arrays = {name: getattr(corpus.folksonomy, name) for name in _APPLICATIONS}
    if corpus.usage:
        arrays |= {name: getattr(corpus.usage, name) for name in COUNTS}
    manifest = {name: getattr(corpus.folksonomy, name) for name in _VOCABULARIES} | {
        "details": {name: column.tolist() for name, column in corpus.items.items()},
        "noun": corpus.noun,
        "provenance": asdict(corpus.provenance),
        "usage": asdict(corpus.usage.provenance) if corpus.usage else None,
    }
    if corpus.changes:
        manifest["changes"] = [list(one) for one in corpus.changes]
    if corpus.follows is not None:
        ends, ids = pd.factorize(corpus.follows[_FOLLOWS].to_numpy().ravel())
        arrays["follows"] = ends.astype(np.int32).reshape(-1, 2)
        manifest["follow_ids"] = ids.tolist()
    return _write(root, manifest, arrays)


def read_corpus(folder: Path) -> Corpus:
    manifest, arrays = _read(folder)
    usage, follows = manifest["usage"], None
    if "follows" in arrays:
        ids = np.array(manifest["follow_ids"], dtype=object)
        follows = pd.DataFrame(ids[arrays["follows"]], columns=_FOLLOWS, dtype=object)
    return Corpus(
        folksonomy=Folksonomy(
            **{name: manifest[name] for name in _VOCABULARIES},
            **{name: arrays[name] for name in _APPLICATIONS},
        ),
        items=pd.DataFrame(manifest["details"], index=manifest["items"]),
        noun=manifest["noun"],
        usage=usage and Usage(**{n: arrays[n] for n in COUNTS}, provenance=Provenance(**usage)),
        provenance=Provenance(**manifest["provenance"]),
        follows=follows,
        changes=tuple(map(tuple, manifest.get("changes", ()))),
    )


def write_genome(genome: Genome, root: Path) -> str:
    manifest = {
        "tags": genome.tags,
        "items": genome.items,
        "floor": genome.floor,
        "provenance": asdict(genome.provenance),
    }
    return _write(root, manifest, {name: getattr(genome.scores, name) for name in _MATRIX})


def read_genome(folder: Path) -> Genome:
    manifest, arrays = _read(folder)
    tags, items = manifest["tags"], manifest["items"]
    scores = sparse.csr_array(
        (arrays["data"], arrays["indices"], arrays["indptr"]), shape=(len(tags), len(items))
    )
    return Genome(tags, items, scores, manifest["floor"], Provenance(**manifest["provenance"]))


def write_judgements(judgements: pd.DataFrame, root: Path) -> str:
    manifest = {name: judgements[name].tolist() for name in ("item", "tag")}
    return _write(root, manifest, {n: judgements[n].to_numpy() for n in ("score", "weight")})


def read_judgements(folder: Path) -> pd.DataFrame:
    manifest, arrays = _read(folder)
    numbers = arrays["score"].tolist(), arrays["weight"].tolist()
    return judgements_of(zip(manifest["item"], manifest["tag"], *numbers, strict=True))


def write_events(log: EventLog, root: Path) -> str:
    manifest = {"keys": log.keys, "members": log.members, "source": log.source}
    return _write(root, manifest, {}, events=log.file)


def read_events(folder: Path) -> EventLog:
    manifest, _ = _read(folder)
    return EventLog(manifest["keys"], manifest["members"], folder / _EVENTS, manifest["source"])


def write_fit(posts: Posts, fitted: Mapping[str, Fitted], root: Path) -> str:
    """`fitted` is by the method's name."""
    manifest = {name: getattr(posts, name) for name in (*_VOCABULARIES, "texts")}
    arrays = {name: getattr(posts, name) for name in _POSTS}
    if posts.follows is not None:
        arrays |= {name: getattr(posts.follows, name) for name in _MATRIX}
    arrays |= {f"{method}.{n}": array for method, own in fitted.items() for n, array in own.items()}
    return _write(root, manifest | {"methods": {m: list(own) for m, own in fitted.items()}}, arrays)


def read_fit(folder: Path) -> tuple[Posts, dict[str, Fitted]]:
    manifest, mapped = _read(folder)
    # Copied, as the next fit deletes these files.
    arrays: dict[str, Any] = {name: np.array(array) for name, array in mapped.items()}
    if "indptr" in arrays:
        parts = arrays["data"], arrays["indices"], arrays["indptr"]
        arrays["follows"] = sparse.csr_array(parts, shape=(len(manifest["members"]),) * 2)
    posts = Posts(
        **{name: manifest[name] for name in (*_VOCABULARIES, "texts")},
        **{name: arrays[name] for name in _POSTS},
        follows=arrays.get("follows"),
    )
    return posts, {
        m: {n: arrays[f"{m}.{n}"] for n in own} for m, own in manifest["methods"].items()
    }


def write_lexicon(arrays: Mapping[str, NDArray[Any]], licence: str, root: Path) -> str:
    return _write(root, {"licence": licence}, arrays)


def read_lexicon(folder: Path) -> Lexicon:
    return Lexicon(_read(folder)[1], folder.name)


def write_values(values: TagValues, root: Path) -> str:
    return _write(root, {"keys": values.keys}, {"scores": values.scores})


def read_values(folder: Path) -> TagValues:
    manifest, arrays = _read(folder)
    return TagValues(manifest["keys"], np.array(arrays["scores"]))


def digest_of(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted(folder.iterdir()):
        with path.open("rb") as file:
            digest.update(path.name.encode() + hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def _write(
    root: Path,
    manifest: dict[str, Any],
    arrays: Mapping[str, NDArray[Any]],
    events: Path | None = None,
) -> str:
    root.mkdir(parents=True, exist_ok=True)
    draft = Path(tempfile.mkdtemp(prefix=".draft-", dir=root))
    try:
        (draft / _MANIFEST).write_text(json.dumps({"format": FORMAT, **manifest}), "ascii")
        for name, array in arrays.items():
            with (draft / f"{name}.npy").open("wb") as file:
                # Given the file itself, NumPy would not say that a write failed for lack of room.
                np.lib.format.write_array(SimpleNamespace(write=file.write), array, None, False)
        if events:
            shutil.copyfile(events, draft / _EVENTS)
        folder = root / digest_of(draft)
        try:
            draft.rename(folder)
        except OSError:
            if not folder.is_dir():  # otherwise the same content is there already
                raise
        return folder.name
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _read(folder: Path) -> tuple[dict[str, Any], dict[str, Any]]:
    if not folder.is_dir():
        raise InputError(
            f"The snapshot {folder} is missing. Set TAGSEED_HOME or STORAGE_URL as it was "
            "when the data set was imported, or restore a backup."
        )
    manifest = json.loads((folder / _MANIFEST).read_bytes())
    if manifest["format"] > FORMAT:
        raise InputError("This data set was stored by a newer tagseed. Upgrade to open it.")
    return manifest, {path.stem: np.load(path, mmap_mode="r") for path in folder.glob("*.npy")}
