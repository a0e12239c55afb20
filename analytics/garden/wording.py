"""What the page and the command say about proposals."""

from analytics.reporting.tables import Result
from seeding.gardening.proposals import Kind

# Each kind's heading, and what to look for in it.
KINDS: dict[str, tuple[str, str]] = {
    Kind.VARIANT: (
        "Spelling variants",
        "One tag written two ways. Check that a plural or a space does not change the meaning.",
    ),
    Kind.MISSPELT: (
        "Misspelt tags",
        "Rare tags that look like slips. Names and foreign words can be taken for them.",
    ),
    Kind.SYNONYM: (
        "Synonyms",
        "Different words that may mean the same here. Related is not enough: read each one.",
    ),
    Kind.PERSONAL: (
        "Personal tags",
        "Tags that serve whoever applied them, and tell others little about an item.",
    ),
    Kind.SUSPECT: (
        "Suspects",
        "The items whose tags look most like spam. Clean data has such a list too, and most on it "
        "are honest, so read each one. Weeding an item removes all its applications.",
    ),
}


def shortfalls(result: Result) -> list[str]:
    """What was missing when the proposals were worked out, and what that cost."""
    notes = {
        "wordnet": "WordNet was not installed when these were worked out, so dictionary synonyms "
        "were not looked for, and a rare real word was harder to tell from a misspelling.",
        "encoder": "The text encoder was off or out of reach, so tags were not compared by "
        "meaning, and fewer synonyms and personal tags are found. Whoever runs the server can "
        "check TAGSEED_ENCODER.",
    }
    return [note for part, note in notes.items() if not result[part]]
