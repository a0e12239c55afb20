"""Invitations through the command, to a local SMTP server: `python -m benchmarks.mail [PEOPLE]`."""

import sys
from tempfile import TemporaryDirectory

from benchmarks.generated import write_people
from benchmarks.measuring import timed
from tests.files import write_sample
from tests.installation import Installation
from tests.mailbox import Mailbox


def main(tagseed: Installation, size: int) -> None:
    tagseed.json("import_dataset", write_sample(tagseed.folder / "films"), "--name=films")
    people = write_people(tagseed.folder / "people.csv", size)
    tagseed.json("create_study", "s", "--dataset=films", "--people", people, "--open")
    mailbox = tagseed.enter_context(Mailbox())
    tagseed.env["EMAIL_URL"] = mailbox.url
    with timed(f"command: invite, {size:,} people"):
        totals = tagseed.json("invite", "s")
    with timed("  again, with nothing left to send"):
        tagseed.json("invite", "s")
    assert totals["sent"] == len(mailbox.addresses) == len(set(mailbox.addresses)) == size


if __name__ == "__main__":
    with TemporaryDirectory() as folder, Installation(folder) as installation:
        main(installation, int(sys.argv[1]) if sys.argv[1:] else 1611)
