import json
import subprocess

import pytest

from tests.files import write_people, write_sample
from tests.installation import PROGRAM, Installation
from tests.mailbox import Mailbox

SIZE = 120


@pytest.fixture
def tagseed(tmp_path):
    with Installation(tmp_path) as installation:
        yield installation


def test_killed_and_then_run_twice_at_once_it_repeats_nothing_and_misses_nobody(tagseed):
    def start():
        command = [PROGRAM, "invite", "s", "--json"]
        return subprocess.Popen(command, env=tagseed.env, stdout=subprocess.PIPE)

    def kill_at_the_thirtieth(address):
        if len(mailbox.received) == 29:
            first.kill()

    people = write_people(tagseed.folder / "people.csv", SIZE)
    tagseed.json("import_dataset", write_sample(tagseed.folder / "films"), "--name=films")
    options = ("--dataset=films", "--strategy=hybrid", "--open", "--people", people)
    tagseed.json("create_study", "s", *options)
    mailbox = tagseed.enter_context(Mailbox())
    mailbox.on_data = kill_at_the_thirtieth
    tagseed.env["EMAIL_URL"] = mailbox.url

    with start() as first:
        assert first.wait(60) == -9
    results = [json.loads(process.communicate(timeout=60)[0]) for process in (start(), start())]

    assert len(mailbox.addresses) == len(set(mailbox.addresses)) == SIZE
    for totals in results:
        assert (totals["sent"], totals["uncertain"], totals["pending"]) == (SIZE - 1, 1, 0)
