from hypothesis import given
from hypothesis import strategies as st

from experiment.community.text_search import Texts


@given(st.lists(st.text("ab\né", max_size=6)), st.lists(st.text("ab\né", max_size=3), max_size=5))
def test_it_finds_what_reading_each_text_would(texts, words):
    named = {str(place): text for place, text in enumerate(texts)}
    expected = [name for name, text in named.items() if all(word in text for word in words)]
    assert list(Texts(named).containing(words)) == expected
