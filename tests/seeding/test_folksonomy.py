import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from seeding.corpus import describe_items
from seeding.folksonomy import build_folksonomy, tag_key


def build(rows, catalogue=()):
    return build_folksonomy(pd.DataFrame(rows, columns=["member", "item", "tag"]), catalogue)


def test_spellings_are_one_tag_shown_in_the_commonest():
    spellings = ["Film  Noir", "film noir", " film noir", "Cafe\u0301", "Café"]
    folksonomy, _ = build([(str(n), "1", tag) for n, tag in enumerate(spellings)])
    assert folksonomy.tags == ["Café", "film noir"]
    assert folksonomy.tag_positions(["FILM NOIR", "other"]).tolist() == [1, -1]


def test_a_repeat_keeps_its_earliest_known_time():
    times = pd.to_datetime(["1970-01-01", "2020-01-01", "2010-01-01"])
    log = pd.DataFrame({"member": "a", "item": "1", "tag": "noir", "time": times})
    folksonomy, skipped = build_folksonomy(log)
    assert list(folksonomy.time) == [np.datetime64("2010-01-01")]
    assert skipped == {"repeated application": 2}


def test_rows_without_a_member_are_never_repeats():
    folksonomy, _ = build([("", "1", "noir")] * 2)
    assert (len(folksonomy), folksonomy.members) == (2, [])


def test_untitled_items_are_not_showable():
    folksonomy, _ = build([("a", "1", "noir")], catalogue=["2"])
    items = describe_items(folksonomy, pd.DataFrame({"title": ["Fog"]}, index=["2"]))
    assert items[["showable", "popularity"]].to_numpy().tolist() == [[True, 0], [False, 1]]


@given(
    st.lists(st.tuples(st.sampled_from("ab"), st.sampled_from("12 "), st.text("xX ", max_size=2)))
)
def test_every_row_is_a_distinct_application_or_counted(rows):
    folksonomy, skipped = build(rows)
    expected = {(m, i, tag_key(t)) for m, i, t in rows if i.strip() and t.strip()}
    kept = folksonomy.to_frame()
    assert (
        set(zip(kept["member"], kept["item"], map(tag_key, kept["tag"]), strict=True)) == expected
    )
    assert len(folksonomy) == len(expected) == len(rows) - skipped.total()
