"""The first minute: one command, a finished study, and its gain in the admin."""

from playwright.sync_api import expect

from tests.volunteer import Tab, through_http


def test_from_the_demos_link_to_the_gain_in_the_admin(tagseed, new_page):
    password, link = tagseed.demo()
    assert link.startswith(tagseed.url)

    phone = new_page(phone=True)
    phone.goto(link)
    phone.get_by_role("button", name="I agree").tap()
    for position in range(1, 21):
        expect(phone.get_by_text(f"Tag {position} of 20")).to_be_visible()
        phone.locator(".tile").nth(position % 6).tap()
        phone.get_by_role("button", name="Continue with 1 movie").tap()
    for group in range(17):
        phone.get_by_role("group").nth(group).get_by_text("Neutral").tap()
    phone.get_by_role("button", name="Finish").tap()
    expect(phone.get_by_text("added 20 tags")).to_be_visible()

    plain = new_page(java_script_enabled=False)
    plain.goto(f"{tagseed.url}/admin/")
    expect(plain.get_by_label("Username")).to_be_visible()

    admin = new_page()
    admin.goto(f"{tagseed.url}/admin/")
    admin.get_by_label("Username").fill("demo")
    admin.get_by_label("Password").fill(password)
    admin.get_by_role("button", name="Sign in").click()
    admin.get_by_role("link", name="demo", exact=True).click()
    admin.get_by_role("link", name="See results").click()
    expect(admin.locator(".plot .main-svg").first).to_be_visible()

    (arm,) = (
        one for one in tagseed.json("report", "demo")["conditions"].values() if one["started"]
    )
    assert (arm["finished"], arm["applications"]) == (1, 20)
    expect(admin.get_by_role("cell", name=f"{arm['gain']:+.5f}", exact=True)).to_be_visible()
    assert arm["gain"] in admin.evaluate("document.querySelector('[data-figure=gain]').data[0].x")

    admin.get_by_role("link", name="Studies").first.click()
    admin.get_by_role("link", name="demo-simulated").click()
    admin.get_by_role("link", name="See results").click()
    expect(admin.locator("[data-figure=gain] .bars .point")).to_have_count(5)
    expect(admin.locator("[data-figure=participants] .box")).to_have_count(5)
    expect(admin.get_by_text("These participants are a computer model")).to_be_visible()


def test_running_the_demo_again_keeps_answers_and_gives_a_fresh_link(tagseed):
    old_password, used = tagseed.demo()
    Tab(used, through_http).finish()
    refused = tagseed.run("demo", "--port", tagseed.port)
    tagseed.stop()

    password, fresh = tagseed.demo()

    assert refused.returncode == 1
    assert "Choose another with --port" in refused.stderr
    assert password != old_password
    assert "I agree" in Tab(fresh, through_http).text
    assert "You have finished" in Tab(used, through_http).text
