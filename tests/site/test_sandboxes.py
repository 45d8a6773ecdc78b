"""The two sandboxes: their numbers against the library's, and their puzzles played by hand."""

import json

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy import optimize, special

import netlearn_lite as nl
from netlearn_lite.display import sandboxes

SET = "(box, state) => ((box.value = JSON.stringify({...box.state, ...state})), box.numbers)"
WAYS = {"mouse": {}, "touch": {"width": 390, "has_touch": True}, "keyboard": {}}


@pytest.fixture
def open_sandbox(visit, monkeypatch, tmp_path):
    """Open a page that holds nothing but what the function displays."""

    def open_page(show, **options):
        shown = []
        monkeypatch.setattr(sandboxes, "display", lambda bundle, raw: shown.append(bundle))
        show()
        head = "<!DOCTYPE html><style>figure {margin: 0}</style>"
        (tmp_path / "a.html").write_text(head + shown[0]["text/html"], encoding="utf-8-sig")
        return visit((tmp_path / "a.html").as_uri(), **options).locator(".nl-sandbox")

    return open_page


def player(box, way):
    def press(name):
        control = box.get_by_role("button", name=name).first
        {"mouse": control.click, "touch": control.tap}.get(way, lambda: control.press("Enter"))()

    return press


def solved(box):
    return box.locator(".goal").inner_text().startswith("Solved")


def test_network_numbers_are_the_librarys(open_sandbox):
    box, rng = open_sandbox(sandboxes.network_sandbox), np.random.default_rng(0)
    places = {name: [30 + 25 * i, 40 + 12 * i] for i, name in enumerate("ABCDEFGHIJKL")}
    drawn = [
        [
            rng.permutation(list(places)[: 3 + k % 10])[: rng.integers(1 + k % 2, 4)].tolist()
            for _ in range(1 + k % 12)
        ]
        for k in range(60)
    ]
    fano = [["ABCDEFG"[(i + step) % 7] for step in (0, 1, 3)] for i in range(7)]
    for examples in [fano, *drawn]:
        net, weights = nl.Network(map(tuple, examples)), rng.integers(7, size=len(examples)) / 12
        got = box.evaluate(SET, {"places": places, "examples": examples, "weights": list(weights)})
        assert got["s"] == pytest.approx(nl.s_value(net))
        assert got["alpha"] == nl.independent_weighting(net).effective_size
        assert got["coloured"] == pytest.approx(nl.chromatic_weighting(net).effective_size)
        loads = dict(zip(net.objects, net.incidence @ weights, strict=True))
        assert got["loads"] == pytest.approx([loads.get(name, 0) for name in places])
        assert got["feasible"] == (max(loads.values()) < 1 + 1e-9)
        graph = net.dependency_graph()
        assert got["overlaps"] == [sorted(graph[i]) for i in range(len(net))]
        assert sum(got["best"]) == pytest.approx(got["s"])
        assert (net.incidence @ got["best"]).max() < 1 + 1e-9
    empty = box.evaluate(SET, {"places": {}, "examples": [], "weights": []})
    assert (empty["s"], empty["alpha"], empty["coloured"]) == (0, 0, 0)


@pytest.mark.parametrize("way", WAYS)
def test_network_puzzles(way, open_sandbox):
    box = open_sandbox(sandboxes.network_sandbox, **WAYS[way])
    press = player(box, way)

    def weigh(*twelfths):
        for slider, steps in zip(box.get_by_role("slider").all(), twelfths, strict=True):
            at = {"x": 8 + (slider.bounding_box()["width"] - 16) * steps / 12, "y": 14}
            for key in ["Home", *["ArrowRight"] * steps] if way == "keyboard" else []:
                slider.press(key)
            if way != "keyboard":
                (slider.tap if way == "touch" else slider.click)(position=at)

    def join(*names):
        for name in [*(f"Object {name}," for name in names), "Join"]:
            press(name)

    weigh(12, 12, 12, 0, 12, 0)
    expect(box.get_by_text("Not feasible")).to_be_visible()
    assert not solved(box)
    weigh(6, 6, 6, 0, 12, 0)
    assert solved(box)
    press("Beat α")
    join("A", "D")
    assert not solved(box)
    press("Remove example 5")
    join("A", "E")
    assert solved(box)
    press("More is less")
    join("A", "C")
    assert not solved(box)
    press("Reset")
    join("B", "E")
    expect(box.locator(".goal")).to_contain_text("from 2 down to 1.67")
    press("Free play")
    press("New object")
    join("F")
    press("Object A,")
    press("Remove")
    box.get_by_role("button", name="Solve", exact=True).click()
    assert box.evaluate("(box) => [box.numbers.m, box.numbers.total]") == [4, 3]
    assert box.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_dragging_moves_an_object_and_does_not_select_it(open_sandbox):
    box = open_sandbox(sandboxes.network_sandbox)
    box.get_by_role("button", name="Free play").click()
    before = json.loads(box.get_attribute("state"))
    box.get_by_role("button", name="Object A").drag_to(box.locator("svg").first)
    after = json.loads(box.get_attribute("state"))
    assert after["places"]["A"] == pytest.approx([180, 115], abs=2)
    assert after | {"places": before["places"]} == before


def test_posterior_numbers_are_the_librarys(open_sandbox):
    box, rng = open_sandbox(sandboxes.posterior_sandbox), np.random.default_rng(0)
    methods = [None, nl.chromatic_weighting, nl.optimal_weighting]
    for k in range(30):
        degrees = rng.integers(1, 12, rng.integers(2, 40))
        sample, size = sandboxes._sample(degrees, k), k % 3
        posterior = np.eye(8)[k] if k < 8 else rng.dirichlet(np.full(8, 0.4))
        state = {"puzzle": 1, "sample": sample, "posterior": list(posterior), "size": size}
        got, rows = box.evaluate(SET, state), np.repeat(np.arange(len(degrees)), degrees)
        net = nl.Network((v,) for v in rows)
        weights = methods[size](net).weights if size else np.ones(len(rows))
        votes = np.array(sample["marks"])[rows, None] > sandboxes.THRESHOLDS
        risks = np.average(votes != np.array(sample["answers"])[rows, None], 0, weights)

        def bound(q, risks=risks, n=weights.sum()):  # noqa: B008
            return nl.pac_bayes_bound(
                min(q @ risks, 1), max(special.rel_entr(q, 1 / 8).sum(), 0), n
            )

        assert got["risk"] == pytest.approx(posterior @ risks)
        assert got["divergence"] == pytest.approx(special.rel_entr(posterior, 1 / 8).sum())
        assert got["bound"] == pytest.approx(bound(posterior), abs=1e-6)
        if k < 9:  # over all posteriors, and not only the tilted ones
            least = optimize.minimize(lambda z: bound(special.softmax(z)), -20 * risks).fun
            assert got["best"] == pytest.approx(least, abs=3e-4)


def test_samples_have_the_stated_true_risks_and_only_n_equal_to_m_fails(open_sandbox):
    box = open_sandbox(lambda: sandboxes.posterior_sandbox(shared=True))
    box.evaluate(
        "() => { let x = 1; Math.random = () => (x = (x * 48271) % 2147483647) / 2147483647 }"
    )
    draws = "(box) => Array.from({length: 2000}, () => box.fit(box.newSample(), 2).risks)"
    assert np.mean(box.evaluate(draws), axis=0) == pytest.approx(sandboxes.TRUE_RISKS, abs=0.006)
    assert box.evaluate(SET, {"posterior": list(np.eye(8)[4])})["truth"] == pytest.approx(0.1)
    box.get_by_role("button", name="Try 1,000").click()
    naive, coloured, weighted = box.evaluate("(box) => box.state.failures")
    assert 200 < naive < 300  # Chapter 12 says "about a quarter".
    assert coloured + weighted < 10


@pytest.mark.parametrize("way", WAYS)
def test_posterior_puzzles(way, open_sandbox):
    box = open_sandbox(sandboxes.posterior_sandbox, **WAYS[way])
    press = player(box, way)

    def give(threshold, mass):
        bar = box.get_by_role("slider", name=f"threshold {threshold}")
        if way == "keyboard":
            gap = 100 * mass - int(bar.get_attribute("aria-valuenow"))
            bar.focus()
            for _ in range(round(abs(gap) / 2)):  # A key moves 2% of the mass.
                box.page.keyboard.press("ArrowUp" if gap > 0 else "ArrowDown")
            return
        track = bar.locator("rect").nth(1).bounding_box()
        at = track["x"] + track["width"] / 2, track["y"] + track["height"] * (1 - mass)
        (box.page.touchscreen.tap if way == "touch" else box.page.mouse.click)(*at)

    assert not solved(box)
    give(0.6, 1)
    assert not solved(box)
    give(0.5, 0.18)
    give(0.4, 0.15)
    assert solved(box)
    press("With sharing")
    for threshold, mass in [(0.6, 1), (0.5, 0.5), (0.4, 0.13)]:
        give(threshold, mass)
    assert not solved(box)
    press("s = 60")
    assert solved(box)
    press("Break n = m")
    give(0.6, 1)
    assert not solved(box)
    for _ in range(150):
        if not solved(box):
            press("New sample")
    expect(box.get_by_text("The certificate fails")).to_be_visible()
    press("s = 60")
    expect(box.locator(".goal")).to_contain_text("This n is safe")
    assert box.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_finger_drags_a_bar_without_scrolling_the_page(open_sandbox):
    box = open_sandbox(sandboxes.posterior_sandbox, width=390, height=500, has_touch=True)
    bar = box.get_by_role("slider", name="threshold 0.6")
    track, touch = (
        bar.locator("rect").nth(1).bounding_box(),
        box.page.context.new_cdp_session(box.page),
    )
    for kind, mass in [("touchStart", 0.1), *(("touchMove", k / 10) for k in range(2, 9))]:
        at = {"x": track["x"] + 10, "y": track["y"] + track["height"] * (1 - mass)}
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [at]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(bar).to_have_attribute("aria-valuenow", "80")
    assert box.evaluate("scrollY") == 0
