from collections import Counter

import pytest

from experiment.studies import withdrawal
from experiment.studies.models import Lead, SeedSet
from experiment.workbench.pages import page_url
from seeding.dealing.adaptive import Prospect, outlook
from tests.volunteer import Tab


@pytest.mark.parametrize("strategy", ["adaptive", "adaptive-tags"])
def test_the_first_person_sees_what_seed_tags_and_the_admin_show(
    admin_client, command, make_study, strategy
):
    study = make_study(1, [strategy], tags_per_participant=1)
    (best,) = command("seed_tags", "films", "--strategy", strategy, "--top=1", "--json")["tags"]
    (row,) = admin_client.get(page_url(study, "seed_sets")).context["rows"]

    tab = Tab(study.participants.get().link).submit()

    assert (tab.tag, tab.tiles) == (best["tag"], best["items"])
    assert [item.external_id for item in row["items"]] == tab.tiles


def test_each_page_is_the_best_given_the_answers_before_it(make_study):
    study = make_study(9, ["adaptive"], tags_per_participant=1, retire_above=1)
    starts = {lead.tag: Prospect(**lead.prospect) for lead in Lead.objects.order_by("pk")}
    applied, added = {tag: Counter() for tag in starts}, Counter()
    promise = {tag: outlook(starts[tag], {}, {}, study.protocol).promise for tag in starts}

    for person in study.participants.all():
        tab = Tab(person.link).submit()
        tag = max(promise, key=promise.get)
        best = outlook(starts[tag], applied[tag], added, study.protocol).items[:6]
        assert (tab.tag, tab.tiles) == (tag, best)
        tab.submit(best[:4])
        applied[tag].update(best[:4])
        added.update(best[:4])
        promise[tag] = outlook(starts[tag], applied[tag], added, study.protocol).promise

    assert sum(map(bool, applied.values())) > 1


def test_a_person_sees_no_tag_twice_and_a_withdrawal_is_unlearnt(make_study):
    study = make_study(1, ["adaptive"], tags_per_participant=8)
    person, before = study.participants.get(), dict(Lead.objects.values_list("tag", "promise"))

    applied = Tab(person.link).finish()
    assert {tag for tag, _ in applied} == set(SeedSet.objects.get().tags[:8])
    assert study.conditions.get().added == Counter(item for _, item in applied)
    assert dict(Lead.objects.values_list("tag", "promise")) != before

    withdrawal.withdraw(person)
    assert study.conditions.get().added == {}
    # A promise is renewed with its own tag, so it may lag behind a later one on the same item.
    assert dict(Lead.objects.values_list("tag", "promise")) == pytest.approx(before, rel=0.01)
