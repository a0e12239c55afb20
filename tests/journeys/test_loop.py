"""Round the loop: use of the site, a freeze, a study, publishing, and its lasting effect."""

import re

from playwright.sync_api import expect

from tests.files import write_sample
from tests.installation import wait_for
from tests.journeys.test_admin_alone import create_account, follow, open_tab, press
from tests.mailbox import Mailbox
from tests.volunteer import Tab, through_http

# A headless browser's own name counts as a crawler's.
A_PHONE = "Mozilla/5.0 (iPhone; CPU iPhone OS 17_0 like Mac OS X) Version/17.0 Safari/604.1"
SEED_SET = ("seed_tags", "films", "--strategy=opportunity-gap")
PASS_DAYS = """
from datetime import timedelta
back = timedelta({days})
for row in Activity.objects.order_by("day"):
    row.day -= back
    row.save()
for row in [*Application.objects.all(), *Vote.objects.all(), *Study.objects.all()]:
    for name in ("time", "opened_at", "closed_at", "published_at"):
        if moment := getattr(row, name, None):
            setattr(row, name, moment - back)
    row.save()
"""


def shell(tagseed, code):
    done = tagseed.run("shell", "--verbosity=0", "-c", code)
    assert done.returncode == 0, done.stderr
    return done.stdout


def pass_days(tagseed, days, *, clicks):
    """Make everything so far that much older, once the server has written that many clicks."""
    count = "print(sum(row.count for row in Activity.objects.filter(kind='click')))"
    wait_for(lambda: int(shell(tagseed, count)) == clicks)
    shell(tagseed, PASS_DAYS.format(days=days))


def sign_in(page, home, address, mailbox):
    page.goto(f"{home}sign-in/")
    page.get_by_label("Email address").fill(address)
    press(page, "Send me a link")
    wait_for(lambda: address in mailbox.addresses)
    page.goto(re.search(r"http\S+", mailbox.mail_to(address).get_body().get_content())[0])
    press(page, "Sign in")
    return page


def seek(page, home, tag):
    """One search and one click."""
    page.goto(home)
    page.get_by_label("Search movies and tags").fill(tag)
    press(page, "Search")
    page.locator("a[href*='via=link']").filter(has_text=re.compile(rf"^\s*{tag}\b")).first.click()
    expect(page.get_by_role("heading", level=1)).to_contain_text(tag)


def test_the_loop(tagseed, new_page):
    mailbox = tagseed.enter_context(Mailbox())
    tagseed.env["EMAIL_URL"] = mailbox.url
    films, home = write_sample(tagseed.folder / "films"), f"{tagseed.url}/site/films/"
    (films / "usage.csv").unlink()
    tagseed.json("import_dataset", films, "--name=films")
    estimated = tagseed.json(*SEED_SET)
    admin = new_page()
    create_account(admin, tagseed.serve())
    follow(admin, "films")
    follow(admin, "Site")
    admin.get_by_label("The site is on").check()
    press(admin, "Save")

    taking_part, bystander = (
        sign_in(new_page(phone=True, user_agent=A_PHONE), home, f"{name}@example.org", mailbox)
        for name in ("one", "two")
    )
    for member in (taking_part, bystander):
        seek(member, home, "heist")
        member.locator(".card").first.click()
        member.get_by_role("button", name="Thumbs up for heist").click()
    pass_days(tagseed, 7, clicks=2)

    follow(admin, "Inspect")
    follow(admin, "Usage")
    press(admin, "Freeze now")
    wait_for(lambda: not tagseed.json(*SEED_SET)["provenance"])
    observed = tagseed.json(*SEED_SET)
    assert [caveat["of"] for caveat in estimated["provenance"]] == ["usage"]
    assert [one["tag"] for one in observed["tags"]] == ["heist"]
    assert estimated["tags"][0]["tag"] != "heist"

    (people := tagseed.folder / "people.csv").write_text("email\none@example.org\n")
    options = ("--dataset=films", "--people", people, "--strategy=opportunity-gap", "--open")
    (person,) = tagseed.json("create_study", "spring", *options)["participants"]
    ((_, film), *_) = Tab(person["link"], through_http).finish()
    admin.goto(f"{tagseed.url}/admin/")
    follow(admin, "spring")
    press(admin, "Close study")
    seeded = bystander.locator(".cloud").get_by_role("link", name="heist", exact=True)
    bystander.goto(f"{home}items/{film}/")
    expect(seeded).to_have_count(0)
    open_tab(admin, "Results")
    follow(admin, "Lasting effect")
    press(admin, "Publish")
    expect(admin.get_by_role("button", name="Unpublish")).to_be_visible()
    wait_for(lambda: bystander.reload() and seeded.count())  # a job adds the applications

    seeded.click()  # too soon after publication to count
    pass_days(tagseed, 4, clicks=3)
    for member in (taking_part, bystander, bystander, bystander):
        seek(member, home, "heist")
    pass_days(tagseed, 7, clicks=7)
    seek(bystander, home, "heist")  # past the window, which shows that the log went on
    pass_days(tagseed, 1, clicks=8)

    findings = tagseed.json("persistence", "spring")["findings"]
    counted = {
        one["measure"]: (one["unseeded"]["before"][0], one["unseeded"]["after"][0])
        for one in findings
        if one["main"]
    }
    assert counted["click"] == counted["search"] == (1, 3)  # the bystander's alone
    admin.reload()
    expect(admin.get_by_role("row", name="Clicks 7 +200.0%").first).to_be_visible()
