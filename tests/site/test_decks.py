"""The slides: on a projector, under a clicker, in the speaker's window and on paper."""

import unicodedata

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from tools.notebooks import CHAPTERS, DECKS

MEASURE = """() => Reveal.getSlides().map((slide, i) => {
  Reveal.slide(i);
  const body = slide.querySelector(".body");
  const boxes = [body, ...body.querySelectorAll("pre, table, img, mjx-math, .nl-controls > *")];
  const prose = body.cloneNode(true);
  prose.querySelectorAll("pre, table, script, .math").forEach((part) => part.remove());
  const sizes = [...body.querySelectorAll("p:not(.keys), li, pre, td, figcaption")].map(
    (part) => parseFloat(getComputedStyle(part).fontSize));
  return {
    title: `${i + 1}. ${slide.querySelector("h1, h2").textContent}`,
    bottom: Math.max(...boxes.map((box) => box.getBoundingClientRect().bottom)),
    right: Math.max(...boxes.map((box) => box.getBoundingClientRect().right)),
    zoom: +body.style.zoom,
    smallest: Math.min(99, ...sizes) * body.style.zoom,
    bare: !/\\p{L}{2}/u.test(prose.textContent),
    raw: body.querySelectorAll(".cell:not(.tag_show-code) .cell_output pre").length,
    letters: Math.min(99, ...[...body.querySelectorAll("img")].map(smallestLetters)),
    playable: body.querySelectorAll(".nl-explorer, .nl-sandbox").length,
    untypeset: slide.querySelectorAll("mjx-merror, .math:not(:has(mjx-container))").length,
    notes: slide.querySelector(".notes").textContent,
    clicks: 1 + body.querySelectorAll(".fragment").length,
  };
})"""
SHOW = "(part) => Reveal.slide(Reveal.getSlides().indexOf(part.closest('section')), 0, 99)"
PLACE = "Reveal.getIndices().h"


def open_deck(visit, url):
    tab = visit(url)
    tab.wait_for_selector(".reveal.ready")
    return tab


@pytest.mark.parametrize("path", DECKS, ids=lambda path: path.stem)
def test_deck_is_legible_works_offline_and_has_a_pdf(path, site, visit):
    tab = open_deck(visit, (site / "slides" / f"{path.stem}.html").as_uri())
    slides = tab.evaluate(MEASURE)
    assert len(slides) >= 10
    faults = {
        "off the screen": lambda s: s["bottom"] > 720 or s["right"] > 1280,
        "too small": lambda s: s["zoom"] < 0.8 or s["smallest"] < 17.5,
        "bare code or numbers": lambda s: s["bare"],
        "raw output": lambda s: s["raw"],
        "small labels": lambda s: s["letters"] < 17.5,
        "no notes": lambda s: not s["notes"],
        "no prompts": lambda s: path in CHAPTERS and s["playable"] and "Try this" not in s["notes"],
        "not typeset": lambda s: s["untypeset"],
    }
    assert [(name, s["title"]) for s in slides for name, has in faults.items() if has(s)] == []
    assert not tab.locator(".notes a[href]:not([target=_blank])").count()

    pages = PdfReader(site / "slides" / f"{path.stem}.pdf").pages
    assert len(pages) == sum(s["clicks"] for s in slides)
    text = "".join(page.extract_text() for page in pages)
    printed = unicodedata.normalize("NFKC", "".join(text.split()))
    assert f"{len(slides)}/{len(slides)}" in printed
    assert b"file:" not in (site / "slides" / f"{path.stem}.pdf").read_bytes()
    for setting in tab.locator(".body .nl-setting").all_text_contents():
        assert unicodedata.normalize("NFKC", "".join(setting.split())) in printed


@pytest.mark.parametrize("key", ["PageDown", "Space", "ArrowRight", "PageUp"])
def test_clicker_works_after_an_explorer_is_touched(key, address, visit):
    tab = open_deck(visit, f"{address}/slides/02-networked-examples.html")
    (slider := tab.locator(".body .nl-explorer input").first).evaluate(SHOW)
    picture = tab.locator("section.present .nl-explorer img")
    before, place = picture.get_attribute("src"), tab.evaluate("Reveal.getIndices()")
    slider.click(position={"x": 2, "y": 10})
    expect(picture).not_to_have_attribute("src", before)
    tab.keyboard.press(key)
    assert tab.evaluate("Reveal.getIndices()") != place
    assert slider.input_value() == "0"


def test_keyboard_alone_can_move_an_explorer(address, visit):
    tab = open_deck(visit, f"{address}/slides/02-networked-examples.html")
    (slider := tab.locator(".body .nl-explorer input").first).evaluate(SHOW)
    place, value = tab.evaluate(PLACE), int(slider.input_value())
    slider.press("ArrowLeft")
    assert (tab.evaluate(PLACE), int(slider.input_value())) == (place, value - 1)
    slider.press("Home")
    assert (tab.evaluate(PLACE), slider.input_value()) == (place, "0")


@pytest.mark.parametrize("deck", ["05-s-values", "08-pac-bayes"])
def test_home_and_end_move_a_sandbox_and_not_the_deck(deck, address, visit):
    tab = open_deck(visit, f"{address}/slides/{deck}.html")
    (box := tab.locator(".body :is(nl-networks, nl-posteriors)").first).evaluate(SHOW)
    place, states = tab.evaluate(PLACE), set()
    for key in ["End", "Home"]:
        box.get_by_role("slider").first.press(key)
        states.add(box.get_attribute("state"))
    assert (tab.evaluate(PLACE), len(states)) == (place, 2)


def test_g_jumps_to_a_slide(address, visit):
    tab = open_deck(visit, f"{address}/slides/02-networked-examples.html")
    tab.keyboard.press("g")
    expect(tab.locator(".jump-to-slide-input")).to_be_focused()
    tab.keyboard.type("14")
    tab.keyboard.press("Enter")
    expect(tab.locator(".slide-number-a")).to_have_text("14")


def test_sandbox_shares_the_keys_and_follows_the_speaker(address, visit):
    tab = open_deck(visit, f"{address}/slides/08-pac-bayes.html")
    (box := tab.locator(".body .nl-sandbox")).evaluate(SHOW)
    place, bar = tab.evaluate(PLACE), box.get_by_role("slider").first
    bar.press("ArrowUp")
    expect(bar).to_have_attribute("aria-valuenow", "14")
    with tab.expect_popup() as popup:
        tab.keyboard.press("s")
    copy = popup.value.frame_locator("#current-slide iframe").locator(".present .nl-sandbox")
    expect(copy.get_by_role("slider").first).to_have_attribute("aria-valuenow", "14")
    copy.get_by_role("button", name="With sharing").press("Enter")
    expect(box.get_by_role("button", name="s = 60")).to_be_visible()
    bar.click()
    state = box.get_attribute("state")
    tab.keyboard.press("ArrowRight")
    assert (tab.evaluate(PLACE), box.get_attribute("state")) == (place + 1, state)


def test_speaker_window_shows_the_notes_and_drives_the_projector(address, visit):
    tab = open_deck(visit, f"{address}/slides/02-networked-examples.html")
    (slider := tab.locator(".body .nl-explorer input").first).evaluate(SHOW)
    slider.click(position={"x": 2, "y": 10})
    with tab.expect_popup() as popup:
        tab.keyboard.press("s")
    copy = popup.value.frame_locator("#current-slide iframe").locator("section.present input").first
    expect(copy).to_have_value("0")
    before = (picture := tab.locator("section.present .nl-explorer img")).get_attribute("src")
    copy.press("ArrowRight")
    expect(slider).to_have_value("1")
    expect(picture).not_to_have_attribute("src", before)

    tab.reload()
    tab.wait_for_selector(".reveal.ready")
    expect(slider).to_have_value("1")
    copy.press("ArrowRight")
    expect(slider).to_have_value("2")

    popup.value.set_viewport_size({"width": 900, "height": 300})
    panel = popup.value.locator("#speaker-controls")
    assert panel.evaluate("(panel) => ((panel.scrollTop = 100), panel.scrollTop)") > 0
    tab.evaluate("Reveal.slide(0)")
    expect(panel).to_have_js_property("scrollTop", 0)

    (link := tab.locator(".notes a[href*='.html']").first).evaluate(SHOW)
    notes = popup.value.locator(".speaker-controls-notes")
    with tab.context.expect_page() as opened:
        notes.get_by_role("link", name=link.text_content()).first.click()
    expect(opened.value.locator("article.bd-article")).to_be_visible()
    expect(notes).to_be_visible()
