from dataclasses import replace

import numpy as np
import pytest

from seeding.gardening import finding
from seeding.gardening.changes import gardened
from seeding.gardening.finding import propose
from seeding.gardening.likeness import Company
from seeding.gardening.proposals import Kind
from seeding.information import entropies
from tests.planted import make_corpus


def used(tag, members, topic=None):
    """By so many members on an item each. Items of one topic share other tags."""
    rows = [(f"u{n}", f"{tag}/{n}", tag) for n in range(members)]
    beside = [f"{topic} {n}" for n in (1, 2)] if topic else []
    return rows + [(member, item, other) for member, item, _ in rows for other in beside]


def found(kind, rows, lexicon=None, encoder=None, details=None):
    proposals = propose(make_corpus(rows, details), lexicon, encoder)
    return {one.change.subject: one.change.into for one in proposals if one.kind == kind}


class Placed:
    """An encoder that gives the cosine it is told to one pair, and 0 to all others."""

    def __init__(self, first, second, cosine):
        self.first, self.second, self.cosine = first, second, cosine

    def encode(self, texts, progress):
        vectors = np.eye(len(texts), dtype=np.float32)
        first, second = texts.index(self.first), texts.index(self.second)
        vectors[second, [first, second]] = self.cosine, np.sqrt(1 - self.cosine**2)
        return vectors


@pytest.mark.parametrize(
    ("rare", "common"),
    [
        ("sci fi", "sci-fi"),
        ("scifi", "sci-fi"),
        ("80's", "80s"),
        ("rock & roll", "rock and roll"),
        ("cafe", "café"),
        ("muenchen", "münchen"),
        ("dark humour", "dark humor"),
        ("organized-crime", "organised crime"),
        ("vampire", "vampires"),
        ("love stories", "love story"),
    ],
)
def test_a_variant_is_merged_into_the_form_that_more_people_use(rare, common):
    assert found(Kind.VARIANT, used(rare, 1) + used(common, 2)) == {rare: common}


@pytest.mark.parametrize(
    "pair",
    [
        *(("c", "c++"), ("c", "c#"), ("net", ".net"), ("b", "b-"), ("80s", "90s"), ("1.5", "15")),
        *(("1/2", "1-2"), ("2.1 sound", "21 sound"), ("***", "****"), (":)", ":("), ("1", "-1")),
        *(("blue", "blues"), ("new", "news"), ("four", "for"), ("a political", "apolitical")),
        *(("мой", "мои"), ("かき", "かぎ"), ("prince", "princess"), ("bras", "brass")),
    ],
)
def test_tags_that_only_look_alike_stay_apart(pair):
    proposals = propose(make_corpus(used(pair[0], 1) + used(pair[1], 5)))

    assert [one for one in proposals if one.kind != Kind.SUSPECT] == []


@pytest.mark.parametrize(("topic", "merged"), [("space", {"alien": "aliens"}), ("borders", {})])
def test_the_data_decides_whether_a_plural_is_the_same_tag(topic, merged):
    assert found(Kind.VARIANT, used("alien", 5, topic) + used("aliens", 6, "space")) == merged


def test_wordnet_knows_which_plurals_are_words_of_their_own(wordnet):
    rare = used("cats", 1) + used("shorts", 1) + used("middle ages", 1)
    rows = rare + used("cat", 2) + used("short", 2) + used("middle age", 2)

    assert found(Kind.VARIANT, rows, wordnet) == {"cats": "cat"}


def test_likeness_of_company_leaves_out_the_pair_itself():
    rows = used("a", 3, "sea") + used("b", 9, "sea") + used("c", 3, "sky") + used("d", 3)
    folksonomy = make_corpus([*rows, ("u0", "a/0", "e"), ("u0", "a/1", "e")]).folksonomy
    a, b, c, d, e = folksonomy.tag_positions("abcde")

    likeness = Company(folksonomy).likeness([(a, e), (b, c), (a, d)])

    assert likeness == pytest.approx([1, 0, np.nan], abs=0.1, nan_ok=True)


@pytest.mark.parametrize(
    ("rare", "common", "cosine", "topic", "agreed"),
    [
        ("car", "automobile", 0.6, "x", "by WordNet, the text encoder and the company they keep."),
        ("car", "automobile", 0.9, None, "by WordNet and the text encoder."),
        ("heist movie", "heist", 0.8, None, "(the same main words) and the text encoder."),
        (
            "wwii",
            "world war ii",
            0.8,
            "x",
            "(initials), the text encoder and the company they keep.",
        ),
        ("okey", "fine", 0.9, "x", "by the text encoder and the company they keep."),
        ("car", "automobile", 0.9, "elsewhere", None),
        ("okey", "fine", 0.9, None, None),
        ("ugly", "beautiful", 0.95, "x", None),
        ("unfunny", "funny", 0.95, "x", None),
        ("male singer", "female singer", 0.95, "x", None),
        ("80s", "90s", 0.95, "x", None),
        ("french", "german", 0.8, "x", None),
        ("the rock", "rock", 0.85, None, None),
        ("man as woman", "woman as man", 0.99, "x", None),
    ],
)
def test_synonyms_need_evidence_that_agrees(wordnet, rare, common, cosine, topic, agreed):
    corpus = make_corpus(used(rare, 3, topic) + used(common, 4, "x"))

    proposals = propose(corpus, wordnet, Placed(rare, common, cosine))

    synonyms = [one for one in proposals if one.kind == Kind.SYNONYM]
    assert [(one.change.subject, one.change.into) for one in synonyms] == [(rare, common)] * bool(
        agreed
    )
    assert all(one.reason.endswith(agreed) for one in synonyms)


def test_wording_and_company_find_synonyms_alone():
    rows = used("1980s", 3, "x") + used("80s", 4, "x") + used("90s", 5, "x")

    assert found(Kind.SYNONYM, rows) == {"1980s": "80s"}


def test_personal_tags_are_the_taggers_own_dealings_but_not_titles_or_verdicts():
    personal = ["to-read", "seen live", "my dvds", "favourite songs", "albums i own", "want to see"]
    others = [
        "boring",
        "my chemical romance",
        "road to nowhere",
        "unseen enemy",
        "my life",
        "owned",
    ]
    rows = [row for tag in personal + others for row in used(tag, 2)]

    weeded = found(Kind.PERSONAL, rows, details={"owned/0": {"title": "Owned (2001)"}})

    assert weeded == dict.fromkeys(personal, "")


@pytest.mark.parametrize(("members", "weeded"), [("aaaa", {"on my shelf": ""}), ("abcd", {})])
def test_the_encoder_marks_as_personal_only_what_is_one_members_habit(members, weeded):
    rows = [(member, f"i{n}", "on my shelf") for n, member in enumerate(members)]

    assert found(Kind.PERSONAL, rows, encoder=Placed("owned", "on my shelf", 0.8)) == weeded


@pytest.mark.parametrize(
    ("tag", "members", "right", "merged"),
    [
        ("pyschology", 1, "psychology", True),
        ("dark commedy", 1, "dark comedy", True),
        ("pyschology", 4, "psychology", False),  # the community's word
        ("dessert", 1, "desert", False),
        ("architectura", 1, "architecture", False),  # another language's
        ("dokumentary", 1, "documentary", False),
        ("mathew jones", 1, "matthew jones", False),  # in the credits
    ],
)
def test_a_misspelling_is_rare_and_neither_a_word_nor_a_name(wordnet, tag, members, right, merged):
    details = {f"{right}/0": {"actors": ["Mathew Jones"]}}

    misspelt = found(Kind.MISSPELT, used(tag, members) + used(right, 9), wordnet, None, details)

    assert misspelt == ({tag: right} if merged else {})


@pytest.fixture
def untidy():
    rows = used("sci-fi", 6, "x") + used("scifi", 2, "x") + used("sci fi", 3) + used("to see", 2)
    rows += used("time travel", 5) + used("time travell", 1) + used("time-travels", 1)
    rows += used("80s", 4, "y") + used("1980s", 3, "y") + used("time tarvel machine", 1)
    rows += used("beautiful scenery", 5) + used("beuatiful scenery", 1)
    return make_corpus([*rows, ("u0", "sci-fi/0", "scifi")])


def test_each_proposal_states_its_exact_effect(untidy):
    proposals, steps = propose(untidy), []
    propose(untidy, progress=lambda share, _: steps.append(share))

    assert {one.kind for one in proposals} == set(Kind)
    assert steps == sorted(steps) != []
    before = entropies(untidy.folksonomy).efficiency
    for one in proposals:
        after = entropies(gardened(untidy, [one.change]).folksonomy).efficiency
        assert one.gain == pytest.approx(after - before, abs=1e-12)
    scifi = next(one for one in proposals if one.change.subject == "scifi")
    assert (scifi.applications, scifi.examples) == (3, ("sci-fi/0", "scifi/0", "scifi/1"))


def test_accepting_every_proposal_about_tags_leaves_none(untidy):
    changes = [one.change for one in propose(untidy) if one.kind != Kind.SUSPECT]

    assert {one.kind for one in propose(gardened(untidy, changes))} <= {Kind.SUSPECT}


def test_the_cap_keeps_what_changes_most(untidy, monkeypatch):
    monkeypatch.setattr(finding, "MOST_OF_A_KIND", 1)

    assert [one.applications for one in propose(untidy) if one.kind == Kind.VARIANT] == [3]


def test_an_empty_data_set_has_no_proposals(untidy):
    weeded = [
        replace(one.change, subject=item)
        for one in propose(untidy)[:1]
        for item in untidy.items.index
    ]

    assert propose(gardened(untidy, weeded)) == []
