from playwright.sync_api import expect

from tests.volunteer import Tab, through_http


def test_the_monitor_updates_in_place_and_says_when_it_cannot(tagseed, new_page):
    password, link = tagseed.demo()
    tab = Tab(link, through_http).submit()
    page = new_page(phone=True)
    page.clock.install()
    page.goto(f"{tagseed.url}/admin/analytics/analysis/study/1/monitor/")
    page.fill("[name=username]", "demo")
    page.fill("[name=password]", password)
    page.get_by_role("button", name="Sign in").click()
    chart = page.locator("[data-figure=responses] .svg-container").element_handle()
    funnel = page.get_by_role("group", name="Funnel")
    funnel.evaluate("table => { table.scrollLeft = 90; table.scrollIntoView() }")
    top = funnel.bounding_box()["y"]

    tab.finish()
    page.clock.fast_forward(10_000)

    expect(page.locator("[data-figure=times] .point")).to_have_count(20)
    expect(funnel.locator("tr").last.locator("td").nth(4)).to_have_text("1")
    assert (funnel.evaluate("table => table.scrollLeft"), funnel.bounding_box()["y"]) == (90, top)
    assert chart.evaluate("chart => chart.isConnected")

    page.context.clear_cookies()
    page.clock.fast_forward(10_000)
    expect(page.get_by_text("stopped updating")).to_be_visible()
