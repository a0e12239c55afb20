"""The wording that a new study starts with, and how researchers' Markdown becomes a page."""

from functools import lru_cache

from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

# Raw HTML stays text, unsafe links stay text, and no image can call another site.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).disable("image")

_TEXTS = {
    "title": "Help people find the right {noun}",
    "consent": """\
We are studying how tags can tell {noun}s apart better. You will see a tag and a few {noun}s, and \
pick the ones that it fits. A short survey follows.

**What we keep.** The {noun}s you were shown, which you picked, how long each page took, and your \
survey answers. Published results will not identify you.

**Your tags.** The tags that you apply may be published on the site that these {noun}s come from: \
as yours if you are a member there, and otherwise without a name.

**Your choice.** Taking part is voluntary. You can stop at any point, and your link brings you \
back to the same place, on any device. It also lets you withdraw, now or later, which erases your \
address and your answers, and takes your tags off any site that we host. Results and data that \
we have already shared or published cannot be recalled.
""",
    "instructions": "Pick all, some or none. Skip any you don't know.",
    "thanks": "Your answers are saved. They help other people find the {noun}s they are after.",
}

# The paper does not print its items; these cover the same three subjects.
_QUESTIONS = (
    "I often visit the site that invited me.",
    "I have used that site for a long time.",
    "I know my way around that site.",
    "I often rate {noun}s there.",
    "That site helps me discover {noun}s.",
    "I often add tags to {noun}s.",
    "I use tags to search for {noun}s.",
    "I read the tags on {noun}s that are new to me.",
    "Other people's tags usually make sense to me.",
    "I find it easy to judge whether a tag fits.",
    "I use tags on other sites too.",
    "I understood the tags in this study.",
    "I know more about {noun}s than most people do.",
    "I enjoy many different kinds of {noun}s.",
    "I read reviews or articles about {noun}s.",
    "Friends ask me to recommend {noun}s.",
    "I knew most of the {noun}s in this study.",
)


def default_texts(noun: str) -> dict[str, str]:
    return {field: text.format(noun=noun).strip() for field, text in _TEXTS.items()}


def default_questions(noun: str) -> list[str]:
    return [text.format(noun=noun) for text in _QUESTIONS]


@lru_cache(maxsize=256)
def to_html(markdown: str) -> SafeString:
    return mark_safe(_MARKDOWN.render(markdown))
