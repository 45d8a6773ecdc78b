"""Every page in a real browser: formulas, explorers, a phone's width, and accessibility."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tools.pages import PAGES

UNTYPESET = """() => [
  ...document.querySelectorAll("mjx-merror, mjx-mtext[style*=red], .math:not(:has(mjx-container))"),
  ...[...document.querySelectorAll("article :is(p, li, td)")].filter(
    (p) => !p.querySelector("code, mjx-container") && /\\$|\\\\[a-z]{3}|:::/.test(p.textContent)),
].map((element) => element.textContent)"""
UNFOLD = """() => {
  document.querySelectorAll(".toggle-hidden button.toggle-button").forEach((b) => b.click());
  document.querySelectorAll("article details").forEach((details) => (details.open = true));
}"""
STILL = "* { transition: none !important; animation: none !important }"


def move_each_control(tab):
    for figure in tab.locator(".nl-explorer").all():
        picture = figure.locator("img")
        for control in figure.locator("input, select").all():
            before, box = picture.get_attribute("src"), figure.bounding_box()
            last = control.evaluate("(c) => +c.value === +(c.max ?? c.length - 1)")
            keys = ["ArrowDown", "ArrowUp"]
            if control.get_attribute("type") == "range":
                keys.reverse()
            control.press(keys[last])
            expect(picture).not_to_have_attribute("src", before, timeout=30_000)
            tab.wait_for_function("(i) => i.naturalWidth > 0", arg=picture.element_handle())
            assert figure.bounding_box()["height"] == pytest.approx(box["height"], abs=1)
            control.press(keys[not last])
            expect(picture).to_have_attribute("src", before, timeout=30_000)


def serious_faults(tab):
    options = {"resultTypes": ["violations", "incomplete"], "preload": False}
    result = Axe().run(tab, "article.bd-article", options).response
    # axe leaves text in the colour of its background undecided.
    unseen = [n["html"] for f in result["incomplete"] for n in f["nodes"] if "equalRatio" in str(n)]
    return unseen + [
        (fault["id"], node["html"][:120], node["failureSummary"])
        for fault in result["violations"]
        if fault["impact"] in ("serious", "critical")
        for node in fault["nodes"][:3]
    ]


@pytest.mark.parametrize("page", PAGES)
def test_page(page, address, visit):
    tab = visit(f"{address}/{page}.html")
    tab.add_style_tag(content=STILL)
    assert tab.evaluate(UNTYPESET) == []
    loaded = "performance.getEntries().filter((e) => !e.name.includes('/_static/'))"
    assert sum(tab.evaluate(f"{loaded}.map((e) => e.decodedBodySize ?? 0)")) < 1_500_000
    move_each_control(tab)

    expect(tab.locator(".admonition.dropdown:not(.toggle-hidden)")).to_have_count(0)
    tab.evaluate(UNFOLD)
    expect(tab.locator(".toggle-hidden")).to_have_count(0)
    assert serious_faults(tab) == []
    tab.set_viewport_size({"width": 375, "height": 700})
    tab.emulate_media(color_scheme="dark")
    expect(tab.locator("html")).to_have_attribute("data-theme", "dark")
    tab.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    assert tab.evaluate("document.documentElement.scrollWidth") <= 375
    assert tab.locator("article.bd-article").evaluate("(a) => a.scrollWidth - a.clientWidth") <= 1
    assert serious_faults(tab) == []


def test_front_page_works_from_a_plain_folder(site, visit):
    tab = visit((site / "book/index.html").as_uri())
    expect(tab.locator(".nl-readout span").first).to_have_text("73,421 ratings are worth 1,128.")
    move_each_control(tab)


def test_without_scripts_an_explorer_shows_its_first_frame(address, browser):
    with browser.new_context(java_script_enabled=False) as context:
        (tab := context.new_page()).goto(f"{address}/book/index.html")
        expect(tab.locator(".nl-explorer img")).to_be_visible()
        expect(tab.locator(".nl-controls")).to_be_hidden()


def test_search_finds_the_s_value(address, visit):
    tab = visit(f"{address}/search.html?q=s-value")
    expect(tab.locator("#search-results a[href*='05-s-values']").first).to_be_visible(
        timeout=30_000
    )


def test_menu_opens_on_a_phone(address, visit):
    tab = visit(f"{address}/book/index.html", width=375)
    tab.locator("button.primary-toggle:visible").click()
    expect(tab.locator(".bd-docs-nav a[href^='01-']")).to_be_in_viewport()
