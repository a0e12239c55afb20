from typing import Any

from django import forms

from experiment.catalogue.models import Dataset
from experiment.studies.lifecycle import TEXT_FIELDS
from experiment.studies.models import Study
from seeding.strategies import PAPER_STRATEGIES, STRATEGY_LABELS

RESEARCHER_HELP = "Named on the consent page."
CONTACT_HELP = "Where participants can send questions, such as an email address."


class LinesField(forms.CharField):
    """A list, edited with one entry on each line."""

    def __init__(self, *, rows: int, most: int, longest: int, **options: Any) -> None:
        super().__init__(widget=forms.Textarea({"rows": rows}), required=False, **options)
        self.most, self.longest = most, longest

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        text = super().clean(self.prepare_value(value))
        lines = [line.strip() for line in text.splitlines() if line.strip()]
        if len(lines) > self.most or any(len(line) > self.longest for line in lines):
            raise forms.ValidationError(
                f"Give at most {self.most:,} lines of at most {self.longest} characters."
            )
        return lines


def _strategies() -> forms.MultipleChoiceField:
    return forms.MultipleChoiceField(
        label="Conditions",
        choices=STRATEGY_LABELS,
        initial=list(PAPER_STRATEGIES),
        widget=forms.CheckboxSelectMultiple,
        help_text="One arm for each way of choosing tags. The first five are the paper's.",
    )


class CloneForm(forms.Form):
    name = forms.CharField(max_length=Study.NAME_LENGTH, help_text="Participants never see it.")
    dataset = forms.ModelChoiceField(Dataset.objects.none(), label="Data set", empty_label=None)

    def __init__(self, *args: Any, datasets: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["dataset"].queryset = datasets  # type: ignore[attr-defined]


class NewStudyForm(CloneForm):
    strategies = _strategies()
    researcher = forms.CharField(max_length=200, help_text=RESEARCHER_HELP)
    contact = forms.CharField(max_length=200, help_text=CONTACT_HELP)


class TextsForm(forms.ModelForm):
    survey = LinesField(
        rows=17,
        most=100,
        longest=300,
        help_text="One statement on each line, answered from strongly disagree to strongly agree.",
    )

    class Meta:
        model = Study
        fields = TEXT_FIELDS
        widgets = {
            "instructions": forms.Textarea({"rows": 2}),
            "thanks": forms.Textarea({"rows": 3}),
        }
        help_texts = {
            "title": "The heading of the first page.",
            "researcher": RESEARCHER_HELP,
            "contact": CONTACT_HELP,
            "consent": "In Markdown: **bold**, *italic*, [a link](https://example.org) and lists.",
            "instructions": "Shown under the tag on every page. Markdown.",
            "thanks": "Shown at the end. Markdown.",
        }


def _whole(label: str, least: int, most: int, help_text: str = "") -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=least, max_value=most, help_text=help_text)


def _share(label: str, help_text: str = "") -> forms.FloatField:
    return forms.FloatField(label=label, min_value=0, max_value=1, help_text=help_text)


def _switch(label: str, help_text: str) -> forms.BooleanField:
    return forms.BooleanField(label=label, required=False, help_text=help_text)


class ProtocolForm(forms.Form):
    """The conditions, and one field for each of `Protocol`'s."""

    SECTIONS = {
        "strategies": "Assignment",
        "tags_per_participant": "Pages",
        "ideal_above": "Candidate tags",
        "baseline_from": "Strategies",
        "attention_checks": "Flags",
    }

    strategies = _strategies()
    equal_totals = _switch(
        "Equal totals",
        "As in the paper. Otherwise arms are balanced among people with tagging history, and "
        "again among those without. People already enrolled keep their arms.",
    )
    known_tags_offered = _whole(
        "Tags to ask newcomers about",
        0,
        100,
        "People without tagging history first tick the ones they know, in every arm, and can then "
        "enter Personalized. 30 suits a phone; 0 leaves the step out.",
    )

    tags_per_participant = _whole("Tags for each participant", 1, 200, "One page each.")
    items_per_page = _whole("Tiles on a page", 1, 9)
    retire_above = _whole(
        "Retire an item after more than", 0, 100_000, "Applications of the tag, within one arm."
    )
    hold_minutes = _whole(
        "Minutes that an open page holds its places", 0, 1440, "Keeps a burst from overshooting."
    )
    replace_spent_tags = _switch(
        "Replace a tag that runs out", "With the next in rank. Otherwise its page is skipped."
    )

    mark_unseen = _switch("Let people mark an item as not seen", "Adds a small box to each tile.")

    ideal_above = _share("Ideal items have relevance above")
    min_applications = _whole("Fewest applications", 1, 1_000_000)
    min_members = _whole("Fewest members", 1, 1_000_000)
    min_members_estimated = _whole(
        "Fewest members, with estimated relevance",
        1,
        1_000_000,
        "Higher, as no curated vocabulary keeps junk out.",
    )
    min_offerable = _whole("Fewest offerable items", 1, 100_000, "Ideal, and not yet tagged.")
    excluded_tags = LinesField(rows=4, most=10_000, longest=1000, help_text="One on each line.")

    baseline_from = _share("Baseline band starts at", "As a cumulative share of use.")
    baseline_to = _share("Baseline band ends at")
    similar_tags = _whole("Similar tags that Personalized reorders", 1, 10_000)
    adaptive_popular_share = _share(
        "Share of the tagged items that Adaptive may offer", "The most popular, which people know."
    )
    potential_over_all_items = _switch(
        "Potential over all items", "Otherwise only over those with relevance scores."
    )

    attention_checks = _whole(
        "Attention checks",
        0,
        5,
        "Extra pages that say which tile to pick. A wrong pick is flagged.",
    )
    fast_seconds = forms.FloatField(
        label="Flag a median time per page below, in seconds",
        min_value=0,
        max_value=600,
        help_text="0 flags nobody. A flag never excludes anyone: you decide, under People.",
    )

    def clean(self) -> None:
        if self.cleaned_data.get("baseline_from", 0) >= self.cleaned_data.get("baseline_to", 2):
            self.add_error("baseline_to", "The band must end after it starts.")

    def sections(self) -> dict[str, list[forms.BoundField]]:
        sections: dict[str, list[forms.BoundField]] = {}
        for field in self:
            if field.name in self.SECTIONS:
                current = sections[self.SECTIONS[field.name]] = []
            current.append(field)
        return sections


class ExclusionForm(forms.Form):
    reason = forms.CharField(
        max_length=300, help_text="It goes into the export, so leave out anything that identifies."
    )
