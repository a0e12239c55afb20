"""Every table and column of an export. Nothing leaves the database unless it is named here."""

from dataclasses import replace

from analytics.export.columns import Column, Table

# Researchers' own words may name a participant by address, link, token or Prolific id.
_IDENTIFYING = r"(?i)[\pL\pN._%+'-]+@[\pL\pN.-]*[\pL\pN]|\b[0-9a-f]{24,}\b"


def _masked(text: str) -> str:
    return f"regexp_replace({text}, $${_IDENTIFYING}$$, '[removed]', 'g')"


def _list(json: str) -> str:
    return f"from_json({json}, '[\"VARCHAR\"]')"


_MEMBER = Column(
    "member",
    "text",
    "The participant's pseudonym, as the admin shows it. It means nothing outside this study.",
)
_CONDITION = Column("condition", "text", "The strategy of the arm that the person is in.")
_ITEM = Column("item", "text", "The item's id in the data set.")
_TAG = Column("tag", "text", "The tag that the page asked about.")
_PAGE = Column("page", "integer", "The page's place in the person's plan, from 1.", "position")
_REPLACED = Column(
    "replaced_tag",
    "text",
    "The planned tag, if it had run out and a reserve stood in; otherwise blank.",
    "replaces",
)
_EXCLUDED = Column("excluded", "boolean", "Whether a researcher left the person out of results.")
_SIMULATED = Column(
    "simulated",
    "boolean",
    "Whether the participants are a computer model, and so no evidence about people.",
    "getvariable('simulated')",
)

_TICKS = f"(SELECT *, unnest({_list('chosen')}) AS item FROM pages WHERE NOT excluded::BOOLEAN)"
_POOLED = "(personal::BOOLEAN AND NOT getvariable('identifying'))"


def _unless_pooled(column: Column) -> Column:
    sql = f"CASE WHEN NOT {_POOLED} THEN {column.sql or column.name} END"
    return replace(column, sql=sql, meaning=f"{column.meaning} Blank if the person is pooled.")


APPLICATIONS = Table(
    "applications",
    "One row for each tick that the results count. Excluded people are left out.",
    # A pooled row has a member of its own, or two people's equal ticks would be read as one.
    # They are sorted, as their order would show which belong together.
    f"""(FROM {_TICKS} WHERE NOT {_POOLED} UNION ALL BY NAME (
        SELECT 'pooled-' || row_number() OVER (ORDER BY tag, item) AS member, item, tag, condition
        FROM {_TICKS} WHERE {_POOLED} ORDER BY tag, item))""",
    (
        replace(
            _MEMBER,
            meaning=f"{_MEMBER.meaning} A row from pooled-1 onwards is a Personalized member's "
            "tick, with no person, time or page.",
        ),
        _ITEM,
        _TAG,
        Column("time", "time", "When the page was answered.", "answered_at"),
        _CONDITION,
        _PAGE,
        _REPLACED,
        Column("finished", "boolean", "Whether the person went on to answer every page."),
        _SIMULATED,
    ),
)

TILES = Table(
    "tiles",
    "One row for each item shown, ticked or not, with unanswered pages and excluded people.",
    f"""(SELECT *, unnest(items) AS item, generate_subscripts(items, 1) AS place FROM (
        SELECT *, {_list("shown")} AS items, {_list("chosen")} AS ticks,
        {_list("unseen")} AS marks FROM pages))""",
    (
        _MEMBER,
        _CONDITION,
        _PAGE,
        _unless_pooled(_TAG),
        Column("place", "integer", "The tile's place on the page, from 1, in reading order."),
        _unless_pooled(_ITEM),
        Column(
            "ticked",
            "boolean",
            "Whether the person applied the tag to it. Blank if the page was not answered.",
            "CASE WHEN answered_at NOTNULL THEN item IN ticks END",
        ),
        Column(
            "unseen",
            "boolean",
            "Whether it was marked as not seen. Blank if that was not asked or not answered.",
            "CASE WHEN answered_at NOTNULL AND getvariable('mark_unseen') THEN item IN marks END",
        ),
        Column("shown_at", "time", "When the server dealt the page.", "dealt_at"),
        Column("answered_at", "time", "When the answer reached the server; blank if none did."),
        Column(
            "seconds",
            "number",
            "From shown_at to answered_at, for the whole page. It includes loading and breaks.",
            "(epoch_us(answered_at) - epoch_us(dealt_at)) / 1e6",
        ),
        _unless_pooled(_REPLACED),
        _EXCLUDED,
        _SIMULATED,
    ),
)

PARTICIPANTS = Table(
    "participants",
    "One row for each person enrolled. Those who withdrew are only counted, in the manifest.",
    "participants",
    (
        _MEMBER,
        _CONDITION,
        Column("wave", "integer", "The wave that enrolled them; blank for the open link."),
        Column("has_history", "boolean", "Whether they had applied tags in the data set."),
        Column("consent_version", "integer", "The version in consents that they agreed to."),
        Column(
            "known_tags",
            "text",
            "The tags that they said they know, as a JSON list; empty if none or not asked.",
            f"to_json({_list('known_tags')})",
        ),
        Column("checks_passed", "integer", "Attention checks passed."),
        Column("checks_failed", "integer", "Attention checks failed. Any is a flag."),
        Column("median_seconds", "number", "Their median time per page; blank until finished."),
        Column(
            "too_fast",
            "boolean",
            "A flag: median_seconds is below the protocol's fast_seconds. Blank until finished.",
            "median_seconds::DOUBLE < getvariable('fast_seconds')",
        ),
        _EXCLUDED,
        Column(
            "exclusion_reason",
            "text",
            "The researcher's reason, with addresses, tokens and the person's name removed.",
            _masked("reason"),
        ),
        Column("enrolled_at", "time", "When they were enrolled and assigned."),
        Column("declined_at", "time", "When they declined; blank if they agreed later."),
        Column("started_at", "time", "When they consented."),
        Column("finished_at", "time", "When they answered their last page."),
        Column("surveyed_at", "time", "When they sent the survey, even if it was empty."),
        _SIMULATED,
    ),
)

SURVEY = Table(
    "survey",
    "One row for each survey answer. A question that was skipped has no row.",
    "responses",
    (
        _MEMBER,
        _CONDITION,
        Column("question", "integer", "The question's number in questions."),
        Column("value", "integer", "From 1, strongly disagree, to 5, strongly agree."),
        _EXCLUDED,
        _SIMULATED,
    ),
)

QUESTIONS = Table(
    "questions",
    "One row for each statement in the survey.",
    "questions",
    (
        Column("question", "integer", "Its place in the survey, from 1.", "position"),
        Column("text", "text", "The statement, as it was shown."),
    ),
)

SEED_SETS = Table(
    "seed_sets",
    "One row for each tag in a condition's ranking. Personal rankings are never exported.",
    """(SELECT *, unnest(list) AS pick, generate_subscripts(list, 1) AS rank FROM (
        SELECT condition, from_json(picks, '[["VARCHAR"]]') AS list FROM seed_sets))""",
    (
        Column("condition", "text", "The strategy that ranked the tags."),
        Column("rank", "integer", "From 1, best first."),
        Column("tag", "text", "The seed tag.", "pick[1]"),
        Column(
            "score",
            "number",
            "The strategy's score. Baseline draws at random, and gives the tag's applications.",
            "pick[2]",
        ),
        Column("filled", "boolean", "Whether it only fills out a list that was short.", "pick[3]"),
        Column(
            "reserve",
            "boolean",
            "Whether it is shown only in place of a tag that has run out.",
            "rank > getvariable('tags_per_participant')",
        ),
    ),
)

WAVES = Table(
    "waves",
    "One row for each group of people enrolled together.",
    "waves",
    (
        Column("wave", "integer", "From 1, in order of enrolment.", "number"),
        Column("source", "text", "Where the people came from.", _masked("source")),
        Column("size", "integer", "How many were enrolled, with any who later withdrew."),
        Column(
            "seed",
            "integer",
            "The sample's random seed, in an identifying export; blank if everyone was taken.",
            "CASE WHEN getvariable('identifying') THEN seed END",
        ),
        Column("population", "integer", "How many people the sample was drawn from."),
        Column("active_since", "date", "If set, only members who tagged since then were drawn."),
        Column("enrolled_at", "time", "When the wave was enrolled."),
    ),
)

CONSENTS = Table(
    "consents",
    "One row for each version of the consent page.",
    "consents",
    (
        Column("version", "integer", "From 1."),
        Column("text", "text", "The page in Markdown, with addresses removed.", _masked("text")),
        Column("researcher", "text", "Who it said runs the study.", _masked("researcher")),
        Column("written_at", "time", "When this version was saved."),
    ),
)

PROTOCOL = Table(
    "protocol",
    "One row for each setting of the study, and for each of its other texts.",
    "protocol",
    (
        Column("setting", "text", "Its name, as in the manual's page on the method."),
        Column("value", "text", "Its value, as JSON, or the text in Markdown.", _masked("value")),
    ),
)

CODEBOOK = Table(
    "codebook",
    "One row for each column of each table.",
    "codebook",
    (
        Column("table", "text", "The table's name, which is also that of its files and sheet."),
        Column("column", "text", "The column's name."),
        Column("type", "text", "One of text, integer, number, boolean, date and time (in UTC)."),
        Column("meaning", "text", "What it holds."),
    ),
)

TABLES = (
    APPLICATIONS,
    TILES,
    PARTICIPANTS,
    SURVEY,
    QUESTIONS,
    SEED_SETS,
    WAVES,
    CONSENTS,
    PROTOCOL,
    CODEBOOK,
)
