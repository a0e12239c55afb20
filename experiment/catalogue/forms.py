from typing import Any

from django import forms

from experiment.catalogue.models import Dataset
from seeding.readers.releases import RELEASES


class SeveralFiles(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    widget = SeveralFiles

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        return [super(FilesField, self).clean(file, initial) for file in data or ()]


class ImportForm(forms.Form):
    PARTS = ("source", "relevance", "usage", "metadata")

    name = forms.CharField(max_length=Dataset.NAME_LENGTH, help_text="What you will know it by.")
    source = FilesField(
        label="Files",
        required=False,
        help_text="A zip, a table of tag applications, or all the files of a folder. MovieLens, "
        "HetRec and plain CSV, TSV or xlsx tables are recognised by their contents.",
    )
    release = forms.ChoiceField(
        label="Or download a release",
        required=False,
        choices=[("", "None"), *((name, name) for name in RELEASES)],
        help_text="From GroupLens, whose terms of use apply.",
    )
    metadata = forms.FileField(
        label="Item details",
        required=False,
        help_text="Titles, posters and credits by id. They replace the data set's own.",
    )
    relevance = FilesField(
        required=False, help_text="A Tag Genome or a table. Without one, relevance is estimated."
    )
    usage = forms.FileField(
        required=False,
        help_text="Views, clicks and searches per tag. Without them, usage is estimated.",
    )

    def clean(self) -> None:
        if bool(self.cleaned_data.get("source")) == bool(self.cleaned_data.get("release")):
            self.add_error("source", "Choose either files to upload or a release to download.")
