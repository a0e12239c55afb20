"""Invitations, to a local SMTP server."""

import re

from benchmarks.bench import Bench
from tests.installation import wait_for


def run(shared: Bench) -> None:
    with shared.apart() as bench:
        invited, received = bench.size.invited, bench.mailbox.received
        bench.json("import_dataset", bench.data.folder(None), "--name=sample")
        people = bench.data.people(None, invited, invited)
        bench.json("create_study", "mailed", "--dataset=sample", "--people", people, "--open")
        with bench.row("command", f"invite {invited:,} people", usual={"seconds": 15}) as row:
            row.figures = bench.run("invite", "mailed")[1]
            assert len(received) == invited, f"{len(received)} arrived"
        study = bench.number_of("studies/study", "mailed")
        mail = bench.mailbox.mail_to(bench.mailbox.addresses[0]).get_body(["plain"]).get_content()
        links = re.findall(r"http\S+/unsubscribe/\w+", mail) * 20
        bench.requests("participant", "unsubscribe page", bench.browser().open, links)
        bench.admin.open(f"/admin/campaigns/campaign/study/{study}/")
        with bench.served("admin job", f"remind {invited:,} people"):
            bench.admin.press("Send to")
            wait_for(lambda: len(received) == 2 * invited, bench.options.patience)
        for page in ("text", "timing", "messages"):
            bench.admin_page(
                f"invitation: {page}", f"/admin/campaigns/campaign/study/{study}/0/{page}/"
            )
