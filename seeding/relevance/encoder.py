"""A small pretrained text encoder, which turns a tag into a vector of its meaning."""

import hashlib
import io
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from seeding.errors import InputError
from seeding.progress import Progress, silent
from seeding.vectors import Floats, unit_vectors

OFF = "off"
TOKENIZER, NETWORK = "tokenizer.json", "onnx/model.onnx"
_LONGEST = 32  # tokens
_BATCH = 128
_PATIENCE = 5  # seconds


class Encoder:
    """Remembers every vector in a file under `cache`, and loads the network only for new texts."""

    def __init__(self, name: str, tokenizer: Path, network: Path, cache: Path) -> None:
        self.name = name
        self._tokenizer, self._network = tokenizer, network
        with network.open("rb") as file:
            self._memory = cache / f"{hashlib.file_digest(file, 'sha256').hexdigest()}.sqlite3"

    def encode(self, texts: Sequence[str], progress: Progress = silent) -> Floats:
        """One row of length 1 for each of at least one text."""
        self._memory.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self._memory, timeout=60)) as memory:
            memory.execute("CREATE TABLE IF NOT EXISTS vectors (text TEXT PRIMARY KEY, vector)")
            found = {
                text: row[0]
                for text in texts
                for row in memory.execute("SELECT vector FROM vectors WHERE text = ?", [text])
            }
            new = [text for text in dict.fromkeys(texts) if text not in found]
            for start in range(0, len(new), 16 * _BATCH):
                progress(start / len(new), f"Reading the meaning of {len(new):,} tags")
                chunk = new[start : start + 16 * _BATCH]
                vectors = self._run(chunk)
                with memory:
                    memory.executemany("REPLACE INTO vectors VALUES (?, ?)", vectors.items())
                found |= vectors
        table = np.frombuffer(b"".join(found[text] for text in texts), np.float16)
        return table.reshape(len(texts), -1).astype(np.float32)

    def _run(self, texts: list[str]) -> dict[str, bytes]:
        from tokenizers import Truncation

        tokenizer, session = self._loaded
        encodings = tokenizer.encode_batch(texts, padding=None, truncation=Truncation(_LONGEST))
        tokens = [encoding.ids for encoding in encodings]
        lengths = np.array([len(ids) for ids in tokens])
        vectors = {}
        # Texts of one length need no padding, which would be most of the work.
        for length in np.unique(lengths):
            alike = np.flatnonzero(lengths == length)
            for batch in np.split(alike, range(_BATCH, len(alike), _BATCH)):
                ids = np.array([tokens[place] for place in batch], np.int64)
                inputs = {
                    "input_ids": ids,
                    "attention_mask": np.ones_like(ids),
                    "token_type_ids": np.zeros_like(ids),
                }
                pooled = unit_vectors(session.run(None, inputs)[0].mean(axis=1))
                for place, vector in zip(batch, pooled.astype(np.float16), strict=True):
                    vectors[texts[place]] = vector.tobytes()
        return vectors

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # Idle threads would otherwise spin, and take the cores from the web server.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        try:
            tokenizer = Tokenizer.from_file(self._tokenizer).compile()
            return tokenizer, onnxruntime.InferenceSession(self._network, options)
        except Exception as error:  # the runtime's errors share no narrower base
            raise InputError(
                f"The text encoder in {self._tokenizer.parent} cannot be loaded: {error} "
                f"Download it again, or set TAGSEED_ENCODER={OFF}."
            ) from error


def open_encoder(source: str, cache: Path, progress: Progress = silent) -> Encoder | None:
    """From a folder, or by its name on the Hugging Face Hub. None if off or out of reach."""
    if source == OFF:
        return None
    folder = Path(source).expanduser()
    if folder.exists() or source.startswith((".", "~")) or len(folder.parts) != 2 or folder.root:
        if not ((folder / TOKENIZER).is_file() and (folder / NETWORK).is_file()):
            raise InputError(
                f"TAGSEED_ENCODER is {source!r}. Give a folder that holds {TOKENIZER} and "
                f"{NETWORK}, a name on the Hugging Face Hub, or {OFF}."
            )
        return Encoder(folder.resolve().name, folder / TOKENIZER, folder / NETWORK, cache)
    tokenizer = _fetch(source, TOKENIZER, silent)
    network = tokenizer and _fetch(source, NETWORK, progress)
    return Encoder(source, tokenizer, network, cache) if tokenizer and network else None


def _fetch(name: str, file: str, progress: Progress) -> Path | None:
    import huggingface_hub as hub
    from huggingface_hub.errors import HTTPError
    from tqdm import tqdm

    class Bar(tqdm):
        def __init__(self, **options: Any) -> None:
            super().__init__(**options, file=io.StringIO())

        def display(self, *_: Any, **__: Any) -> None:
            progress(self.n / self.total if self.total else 0, "Downloading the text encoder")

    try:
        if isinstance(kept := hub.try_to_load_from_cache(name, file), str):
            return Path(kept)
        # One short try first: a download retries for half a minute where there is no network.
        hub.get_hf_file_metadata(hub.hf_hub_url(name, file), timeout=_PATIENCE)
        return Path(hub.hf_hub_download(name, file, tqdm_class=Bar))
    except (OSError, ValueError, HTTPError):
        return None
