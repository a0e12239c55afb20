"""What a data set's fields are called, and what sort of word each is for."""

from experiment.community.models import Field, FieldSetup
from seeding.errors import InputError


def required_setup(dataset_id: int) -> FieldSetup:
    if setup := FieldSetup.switched_on(dataset_id):
        return setup
    raise InputError("This data set has no fields. Switch them on under Site > Fields.")


def fields_of(dataset_id: int) -> dict[str, str]:
    """Labels by the value of `Application.field`, in order. Empty unless fields are on."""
    setup = FieldSetup.switched_on(dataset_id)
    return setup.labels if setup else {}


def kinds_of(setup: FieldSetup) -> dict[str, str]:
    """What sort of word each field is for."""
    from seeding.structured.steering import USUAL_KINDS

    usual = zip(Field.values, USUAL_KINDS, strict=True)
    return {field: setup.kinds.get(field, kind) for field, kind in usual}
