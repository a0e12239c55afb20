"""Who put which tag on which item, and when."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

NO_MEMBER = -1
EARLIEST_TIME = np.datetime64("1990-01-01", "s")


def tidy_tag(text: str) -> str:
    """A tag as it is shown: composed characters, single spaces."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def tag_key(text: str) -> str:
    """What identifies a tag, whatever its spelling."""
    return tidy_tag(text).casefold()


def positions(wanted: Iterable[str], vocabulary: Sequence[str]) -> NDArray[np.intp]:
    """Where each wanted text stands in the vocabulary; -1 where it is absent."""
    index = {text: place for place, text in enumerate(vocabulary)}
    return np.array([index.get(text, -1) for text in wanted], dtype=np.intp)


@dataclass(frozen=True, eq=False)
class Folksonomy:
    """Applications in file order, as parallel arrays of positions in three vocabularies."""

    tags: list[str]  # commonest spellings, ordered by key; each has an application
    items: list[str]  # ids; an item may have no application
    members: list[str]  # ids; empty when the data names no members
    tag: NDArray[np.int32]
    item: NDArray[np.int32]
    member: NDArray[np.int32]  # NO_MEMBER where unknown
    time: NDArray[np.datetime64]  # UTC seconds; NaT where unknown

    def __len__(self) -> int:
        return len(self.tag)

    @cached_property
    def keys(self) -> list[str]:
        return [tag_key(tag) for tag in self.tags]

    @cached_property
    def pair_counts(self) -> sparse.csr_array:
        """Applications by tag (rows) and item (columns)."""
        return _count(self.tag, self.item, (len(self.tags), len(self.items)))

    @cached_property
    def member_counts(self) -> sparse.csr_array:
        """Applications by member (rows) and tag (columns)."""
        known = self.member != NO_MEMBER
        return _count(self.member[known], self.tag[known], (len(self.members), len(self.tags)))

    @cached_property
    def tag_applications(self) -> NDArray[np.intp]:
        return np.bincount(self.tag, minlength=len(self.tags))

    @cached_property
    def item_applications(self) -> NDArray[np.intp]:
        return np.bincount(self.item, minlength=len(self.items))

    @cached_property
    def item_posts(self) -> NDArray[np.intp]:
        """How many members tagged each item, all unknown ones counting as one."""
        posts = pd.unique((self.member.astype(np.int64) + 1) * len(self.items) + self.item)
        return np.bincount(posts % len(self.items), minlength=len(self.items))

    @cached_property
    def tag_members(self) -> NDArray[np.intp]:
        """How many distinct members applied each tag."""
        return np.bincount(self.member_counts.indices, minlength=len(self.tags))

    def tag_positions(self, tags: Iterable[str]) -> NDArray[np.intp]:
        """Where each tag, in any spelling, stands in `tags`; -1 if nobody applied it."""
        return positions(map(tag_key, tags), self.keys)

    def to_frame(self) -> pd.DataFrame:
        """The applications as `build_folksonomy` takes them."""
        # NO_MEMBER picks the blank at the end.
        members = np.array([*self.members, ""], dtype=object)
        return pd.DataFrame(
            {
                "member": members[self.member],
                "item": np.array(self.items, dtype=object)[self.item],
                "tag": np.array(self.tags, dtype=object)[self.tag],
                "time": self.time,
            }
        )


def build_folksonomy(
    log: pd.DataFrame, catalogue: Iterable[str] = ()
) -> tuple[Folksonomy, Counter[str]]:
    """Turn a tag log into distinct applications, and count by reason the rows left out.

    The log has `item` and `tag`, and optionally `member` and `time` (UTC). Items in `catalogue`
    come first in the vocabulary, tagged or not. Rows without a member are never taken for
    repeats, since they may come from different people.
    """
    blanks = pd.Series("", index=log.index)
    spelling, spellings = _encode(log["tag"], tidy_tag)
    item, item_ids = _encode(log["item"], str.strip)
    member, member_ids = _encode(log.get("member", blanks), str.strip)
    time = _known_times(log)

    tag, _ = pd.factorize(np.array([text.casefold() for text in spellings], object), sort=True)
    tag = tag[spelling]
    no_tag = (spellings == "")[spelling]
    no_item = (item_ids == "")[item] & ~no_tag
    anonymous = (member_ids == "")[member]
    repeated = repeats(member, item, tag, time) & ~(anonymous | no_tag | no_item)
    kept = ~(no_tag | no_item | repeated)

    items = list(dict.fromkeys([*catalogue, *item_ids[pd.unique(item[kept])]]))
    members = member_ids[pd.unique(member[kept & ~anonymous])].tolist()
    folksonomy = Folksonomy(
        tags=_commonest_spellings(spellings, spelling[kept]),
        items=items,
        members=members,
        tag=np.unique(tag[kept], return_inverse=True)[1].astype(np.int32),
        item=positions(item_ids, items)[item[kept]].astype(np.int32),
        member=positions(member_ids, members)[member[kept]].astype(np.int32),
        time=time[kept],
    )
    left_out = {"blank tag": no_tag, "blank item": no_item, "repeated application": repeated}
    return folksonomy, +Counter({reason: int(rows.sum()) for reason, rows in left_out.items()})


def with_added(folksonomy: Folksonomy, log: pd.DataFrame) -> tuple[Folksonomy, Counter[str]]:
    """`build_folksonomy` of both, so that what the first already has is not counted again."""
    return build_folksonomy(pd.concat([folksonomy.to_frame(), log], ignore_index=True))


def repeats(
    member: NDArray[np.integer],
    item: NDArray[np.integer],
    tag: NDArray[np.integer],
    time: NDArray[np.datetime64],
) -> NDArray[np.bool_]:
    """All but the earliest of the rows that say the same."""
    # NaT sorts last, so the first of each group is its earliest known time.
    by_time = np.argsort(time, kind="stable")
    triples = pd.DataFrame({"member": member, "item": item, "tag": tag}).iloc[by_time]
    return triples.duplicated().sort_index().to_numpy()


def _encode(
    column: pd.Series, tidy: Callable[[str], str]
) -> tuple[NDArray[np.intp], NDArray[np.object_]]:
    """Codes and distinct tidied texts. Tidying runs once per distinct text, not per row."""
    raw_codes, raw = pd.factorize(column, use_na_sentinel=False)
    distinct = pd.Series(raw).fillna("").astype(str).tolist()
    codes, texts = pd.factorize(np.array([tidy(text) for text in distinct], dtype=object))
    return codes[raw_codes], np.asarray(texts, dtype=object)


def _known_times(log: pd.DataFrame) -> NDArray[np.datetime64]:
    if "time" not in log:
        return np.full(len(log), "NaT", dtype="datetime64[s]")
    time = pd.to_datetime(log["time"], utc=True).dt.tz_localize(None).to_numpy("datetime64[s]")
    return np.where(time < EARLIEST_TIME, np.datetime64("NaT"), time)


def _commonest_spellings(spellings: NDArray[np.object_], used: NDArray[np.intp]) -> list[str]:
    uses = np.bincount(used, minlength=len(spellings)).tolist()
    commonest: dict[str, str] = {}
    for _, text in sorted((-n, text) for n, text in zip(uses, spellings, strict=True) if n):
        commonest.setdefault(text.casefold(), text)
    return [commonest[key] for key in sorted(commonest)]


def _count(
    rows: NDArray[np.int32], columns: NDArray[np.int32], shape: tuple[int, int]
) -> sparse.csr_array:
    return sparse.coo_array((np.ones(len(rows), np.int32), (rows, columns)), shape=shape).tocsr()
