"""Why a tag is not a candidate."""

from analytics.models import TagScore, TagTable

_LABELS = {
    "used": "Too little used",
    "scored": "No relevance scores",
    "offerable": "Too few to offer",
    "allowed": "Excluded",
}


def reasons(row: TagScore, table: TagTable, noun: str) -> list[tuple[str, str]]:
    """A label and a sentence for each unmet requirement that does not follow from another."""
    protocol, summary, unmet = table.inputs["protocol"], table.summary, row.unmet.split()
    if "scored" in unmet:
        follows = (
            {"offerable", "scored"} if summary["estimated"] and "used" in unmet else {"offerable"}
        )
        unmet = [name for name in unmet if name not in follows]
    minimums = [
        ("Applications", row.applications, protocol["min_applications"]),
        ("Members who applied it", row.members or 0, summary["members_needed"]),
    ]
    sentences = {
        "used": " ".join(
            f"{what}: {has:,}, and a candidate needs {needs:,}."
            for what, has, needs in minimums
            if has < needs
        ),
        "scored": f"The relevance scores do not cover it, so its ideal {noun}s are unknown.",
        "offerable": f"Ideal {noun}s that lack it and can be shown: {row.offerable}, and a "
        f"candidate needs {protocol['min_offerable']}.",
        "allowed": "The study's protocol lists it among the excluded tags.",
    }
    return [(_LABELS[name], sentences[name]) for name in unmet]
