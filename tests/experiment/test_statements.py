from datetime import UTC, datetime, timedelta, timezone

from django.forms import model_to_dict

from experiment.statements import fetch, insert, select, update
from experiment.studies.models import Participant, Study, Wave

IN_TOKYO = datetime(2024, 3, 1, 8, 30, 0, 250, timezone(timedelta(hours=9)))


def test_rows_are_read_as_the_orm_reads_them(make_study):
    study = make_study(1, ["hybrid"])

    for model, pk in (Study, study.pk), (Participant, study.participants.get().pk):
        [ours], theirs = select(model, "id = %s", pk), model.objects.get(pk=pk)
        for field in model._meta.concrete_fields:
            assert repr(field.value_from_object(ours)) == repr(field.value_from_object(theirs))


def test_rows_are_written_as_the_orm_writes_them(make_study):
    study = make_study(1, ["hybrid"])
    wave = Wave(study=study, number=9, source="100%s '; --", size=2, enrolled_at=IN_TOKYO)

    insert(wave)
    changed = update(Wave, "number = %s", 9, notes=["é", '"'])

    stored = Wave.objects.get(number=9)
    assert changed == 1
    assert model_to_dict(stored) == model_to_dict(wave) | {"id": stored.pk, "notes": ["é", '"']}
    assert update(Wave, "number = %s", 10, size=1) == 0
    same_moment = IN_TOKYO.astimezone(UTC)
    assert fetch("SELECT number FROM studies_wave WHERE enrolled_at = %s", same_moment) == [(9,)]
