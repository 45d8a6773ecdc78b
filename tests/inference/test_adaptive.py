"""The adaptive interval: its search, its error rate and its symmetries."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import optimize

import netlearn_lite as nl
from netlearn_lite.bounds import balanced, betting
from netlearn_lite.inference.design import Design, discounted, merged
from netlearn_lite.inference.gambler import halvings


def adaptive(values, weighting, **options):
    return nl.mean_interval(values, weighting, value_range=(0, 1), **options)


@pytest.mark.parametrize("question", ["mean", "ratio", "discounted"])
def test_the_lower_end_is_rejected_and_is_near_the_last_value_that_is(net, question):
    x = np.round(nl.simulate(net, shared=0.1, rng=0).outcomes, 1)
    y = np.where(x > 0.2, 1.0, 0.5) if question == "ratio" else np.ones(len(x))
    gamma = 1.5 if question == "discounted" else 1
    design = Design(nl.equal_weighting(net), "adaptive", 0.1)
    purse, w, holds = design.gambler.purse, design.weights, design.layout.incidence.toarray()
    assert purse.on_rows < 1

    def least(winnings):
        def objective(t):
            scaled = winnings * np.exp(t @ holds)
            return scaled.sum() + (np.expm1(t) - t).sum(), holds @ scaled + np.expm1(t)

        limits = [(-9, top) for top in purse.ceilings]
        return optimize.minimize(objective, 0 * purse.ceilings, jac=True, bounds=limits).fun

    def wealth(c):
        excess, stakes = discounted(x - c * y, gamma), halvings(purse.bold, purse.timid)
        on_objects = np.mean([np.exp(least(stake * w * excess / c)) for stake in stakes])
        on_rows = betting.log_wealth_of(excess, w, c, np.log(40 / purse.on_rows) / w.sum())
        return (1 - purse.on_rows) * on_objects + purse.on_rows * np.exp(on_rows)

    assert 20 <= wealth(design.ends(x, y, gamma)[0]) < 20.5


def test_a_solve_that_stops_early_gives_a_wider_interval(monkeypatch):
    net = nl.families.bipartite_pairs(40, 40)
    x, weighting = nl.simulate(net, shared=0.6, rate=0.2, rng=0).outcomes, nl.equal_weighting(net)
    settled = adaptive(x, weighting)
    monkeypatch.setattr(balanced, "MOST_SWEEPS", 1)
    hasty = adaptive(x, weighting)
    assert hasty.low <= settled.low + 1e-4 and settled.high <= hasty.high + 1e-4


def test_a_lone_series_costs_nothing_over_betting():
    weighting = nl.equal_weighting(nl.Network.from_table({"t": range(900)}, [], time="t", memory=4))
    x = np.random.default_rng(0).random(900)
    assert adaptive(x, weighting).width <= 1.04 * adaptive(x, weighting, method="betting").width


@pytest.mark.parametrize("rate", [0.5, 0.08], ids=["objects decide", "rare objects decide"])
def test_error_rate(net, rate, holds):
    def misses(weighting, rng, delta):
        coins = rng.random(len(net.objects)) < rate
        return rate not in adaptive(
            coins @ net.incidence / net.incidence.sum(axis=0), weighting, delta=delta
        )

    holds(net, misses)


@pytest.mark.parametrize("objects", [["a", "b"], [("a", "b")], [("a", "b"), "c"], ["a", "b", "c"]])
@pytest.mark.parametrize("method", ["adaptive", "approximate"])
@pytest.mark.filterwarnings("ignore::netlearn_lite.ApproximationWarning")
def test_the_order_of_rows_and_columns_and_the_ids_do_not_matter(objects, method):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.integers(40, size=(900, 3)), columns=[*"abc"]).assign(
        y=rng.random(900)
    )
    other = table.sample(frac=1, random_state=1).assign(
        a=lambda t: 99 - t["a"], b=lambda t: 99 - t["b"]
    )
    turned = [entry[::-1] if isinstance(entry, tuple) else entry for entry in objects[::-1]]
    first, second = (
        adaptive(t["y"], nl.optimal_weighting(nl.Network.from_table(t, o)), method=method)
        for t, o in [(table, objects), (other, turned)]
    )
    assert tuple(first) == pytest.approx(tuple(second), abs=1e-7)


def test_it_lies_inside_the_betting_interval_with_a_fifth_of_delta(net):
    weighting = nl.optimal_weighting(net)
    for shared, rate in [(0, None), (1, None), (1, 0.1)]:
        x = nl.simulate(net, shared=shared, rate=rate, rng=0).outcomes
        inner, outer = adaptive(x, weighting), adaptive(x, weighting, method="betting", delta=0.01)
        assert outer.low - 1e-4 <= inner.low <= inner.estimate <= inner.high <= outer.high + 1e-4


def test_an_object_inside_another_is_not_charged_twice():
    table = {"site": np.arange(600) // 10, "patient": np.arange(600) // 2, "row": range(600)}
    x = np.random.default_rng(0).random(600)
    nested, plain = (
        nl.equal_weighting(nl.Network.from_table(table, o)) for o in ([*table], ["site"])
    )
    assert adaptive(x, nested) == adaptive(x, plain)


@pytest.mark.parametrize("is_ratio", [False, True])
def test_spreading_scores_onto_a_grid_keeps_their_sums_and_can_only_lose_a_little(is_ratio):
    rng = np.random.default_rng(0)
    w, y = rng.random(9000) / 10, rng.random(9000) if is_ratio else np.ones(9000)
    x = y * rng.beta(2, 5, 9000)
    few_x, few_y, few_w = merged(x, y if is_ratio else None, w)
    assert [few_w.sum(), few_w @ few_x, few_w @ few_y] == pytest.approx([w.sum(), w @ x, w @ y])
    exact, spread = (
        betting.log_wealth_of(a - 0.25 * b, v, 0.25, 0.01)
        for a, b, v in [(x, y, w), (few_x, few_y, few_w)]
    )
    assert exact - 0.02 < spread < exact


def test_widths_on_the_lecture_ratings():
    ratings = nl.datasets.lecture_ratings()
    both, one = (nl.Network.from_table(ratings, o) for o in (["student", "lecturer"], ["lecturer"]))
    weightings = nl.optimal_weighting(both), nl.equal_weighting(both), nl.optimal_weighting(one)
    halves = [adaptive((ratings["rating"] - 1) / 4, w).width / 2 for w in weightings]
    assert np.all(np.less_equal(halves, [0.0158, 0.028, 0.014]))


@pytest.mark.parametrize("method", ["adaptive", "approximate"])
def test_a_dependency_graph_is_not_enough(method):
    with pytest.raises(ValueError, match="only a dependency graph"):
        nl.mean_interval(
            [0] * 5, nl.chromatic_weighting(dependency_graph=nx.cycle_graph(5)), method=method
        )


@pytest.mark.parametrize("method", ["adaptive", "betting"])
def test_the_tilt_at_the_worst_case_that_attains_it(method):
    # Half of the population says yes, and a yes is three times as likely to turn up.
    weighting = nl.equal_weighting(nl.families.disjoint(4000))
    samples = np.random.default_rng(0).random((40, 4000)) < 0.75

    def lows(selection):
        return np.array(
            [
                nl.mean_interval(x, weighting, method=method, selection=selection, delta=0.2).low
                for x in samples
            ]
        )

    assert np.mean(lows(3) > 0.5) <= 0.1 and lows(3).min() > 0.44
    assert np.mean(lows(2.3) > 0.5) > 0.9


@pytest.mark.parametrize("threshold", [0.2, 0.85])
@pytest.mark.parametrize("method", ["adaptive", "betting"])
def test_the_selection_needed_is_where_the_interval_reaches_the_threshold(net, threshold, method):
    x, weighting = (
        nl.simulate(net, shared=0.1, rng=0).outcomes / 2 + 0.25,
        nl.optimal_weighting(net),
    )
    gamma = nl.selection_needed(
        x, weighting, threshold, value_range=(0, 1), method=method, delta=0.5
    )
    less, more = (
        adaptive(x, weighting, method=method, delta=0.5, selection=gamma * f) for f in (0.98, 1.02)
    )
    assert threshold in more and threshold not in less
    assert nl.selection_needed(x, weighting, 0.5, value_range=(0, 1), method=method) == 1


def test_selection_is_refused_where_it_is_not_proved():
    weighting = nl.equal_weighting(nl.families.disjoint(2))
    with pytest.raises(ValueError, match="selection needs method"):
        nl.mean_interval([0, 1], weighting, method="kl", selection=2)
    with pytest.raises(ValueError, match="selection must be at least 1"):
        nl.mean_interval([0, 1], weighting, selection=0.5)
