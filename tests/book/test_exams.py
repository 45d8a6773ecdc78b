"""For many seeds, each scheme agrees with an independent answer, and no question is trivial."""

import itertools
import re
import subprocess
import sys
from random import Random

import numpy as np
import pytest
from scipy import optimize, stats
from sklearn.metrics import precision_score, roc_auc_score

import netlearn_lite as nl
from tools import exams
from tools.notebooks import ROOT, read

QUESTIONS = [question for _, _, questions in exams.PAPERS.values() for question in questions]
approx = pytest.approx


class Numbers:
    def __init__(self, facts):
        self.__dict__.update(facts)


def draws(question, count=200):
    return [Numbers(question.draw(Random(seed))) for seed in range(count)]


def lecturers(*degrees):
    return nl.Network([v] for v, degree in enumerate(degrees) for _ in range(degree))


def wealth(values, weights, c, stake):
    return np.exp(np.log1p(stake * (np.array(values) - c)) @ weights)


def test_survey():
    for q in draws(exams.SURVEY):
        assert nl.hoeffding_tail(q.half, q.m) == approx(q.delta / 2)
        assert nl.hoeffding_tail(q.false_half, q.m * q.copies) == approx(q.delta / 2)
        enough, too_few = (nl.hoeffding_tail(q.wanted, m) for m in [q.needed, q.needed - 1])
        assert enough <= q.delta / 2 < too_few
        assert q.limit == approx(nl.kl_upper(0, np.log(1 / q.delta) / q.calm))
        assert q.needed > q.m


def test_grid():
    for q in draws(exams.GRID, 60):
        net = nl.families.bipartite_pairs(q.a, q.b)
        student, lecturer = np.indices((q.a, q.b)).reshape(2, -1)
        covariances = q.student * (student[:, None] == student) + q.noise * np.eye(q.m)
        covariances += q.lecturer * (lecturer[:, None] == lecturer)
        assert covariances[0, 0] == approx(1)
        assert q.variance == approx(covariances.mean())
        assert (q.effect, q.worth) == approx((covariances.sum() / q.m, q.m / q.effect))
        assert q.floor == approx(covariances[0, q.b : 2 * q.b].mean())
        miss = 2 * stats.norm.sf(1.96 / np.sqrt(q.m), scale=np.sqrt(covariances.mean()))
        assert q.coverage == approx(1 - miss)
        assert 0.2 < q.coverage < 0.8
        assert nl.s_value(net) == approx(q.b)
        assert q.b < q.worth


def test_club():
    for q in draws(exams.CLUB, 100):
        games, matching = q.games.split(", "), q.matching.split(", ")
        net = nl.Network(map(tuple, games))
        assert (len(set(games)), net.max_degree) == (q.m, q.degree)
        assert [p for p, d in zip(net.objects, net.degrees, strict=True) if d == q.degree] == [
            q.hub
        ]
        assert q.equal == approx(nl.equal_weighting(net).effective_size)
        assert q.alpha == nl.independent_weighting(net).effective_size == len(matching)
        assert set(matching) <= set(games)
        assert len(set("".join(matching))) == 2 * q.alpha
        weights = [(g in q.circle) / 2 + (g in q.star) / q.rays + (g in q.pairs) for g in games]
        assert weights == approx(nl.optimal_weighting(net).weights, abs=1e-3)
        prices = {p: (p in q.ring) / 2 + (p in q.whole) for p in net.objects}
        assert all(prices[a] + prices[b] >= 1 for a, b in [*games, q.useless])
        assert sum(prices.values()) == q.s == approx(nl.s_value(net))
        for extra, s in [(q.helpful, q.raised), (q.useless, q.s)]:
            assert extra not in games
            assert nl.s_value(nl.Network(map(tuple, [*games, extra]))) == approx(s)
        assert max(q.equal, q.alpha) < q.s


def test_bets():
    weights = nl.optimal_weighting(lecturers(2, 1)).weights
    for q in draws(exams.BETS):
        # The bound is reached when a draw needs both players' coins to show heads.
        coins = np.array(list(itertools.product([0, 1], repeat=q.games)))
        chances = np.where(coins, q.chance**0.5, 1 - q.chance**0.5).prod(axis=1)
        drawn = coins * np.roll(coins, 1, axis=1)
        assert chances @ drawn == approx(q.chance)
        assert chances @ drawn.prod(axis=1) == approx(q.all_drawn)
        assert q.wealth == approx(wealth([q.x, q.y, q.z], weights, q.c, q.stake))
        ends = [wealth([coin] * q.copies, np.ones(q.copies), 0.5, q.stake) for coin in [0, 1]]
        assert q.unfair == approx(np.mean(ends))
        assert q.stake < 1 / max(q.c, 0.5)
        assert q.unfair > 1.1
        assert q.all_drawn > 0.01


def test_posteriors():
    noise = np.random.default_rng(0).standard_normal((200_000, 2))
    for q in draws(exams.POSTERIORS, 100):
        assert q.finite == approx(stats.entropy(np.arange(q.size) < q.kept, np.ones(q.size)))
        v = noise + np.array([q.b1, q.b2])
        assert q.errs == approx(np.mean(v @ [q.u, q.v] < 0), abs=0.004)
        assert q.gaussian == approx(np.mean(v**2 - noise**2), abs=0.01)
        assert 0.02 < q.errs < 0.4
        assert q.vote < 0.5


def test_certificate():
    for q in draws(exams.CERTIFICATE, 40):
        net = lecturers(q.busy, *[q.each] * q.quiet)
        sizes = [len(net) / nl.fractional_chromatic_number(net), nl.s_value(net)]
        assert [q.n, q.s] == approx(sizes)
        assert [q.coloured, q.weighted] == approx(nl.square_root_bound(q.risk, q.divergence, sizes))
    assert all(q.weighted + 0.05 < q.coloured < 0.65 for q in draws(exams.CERTIFICATE, 5000))


def test_pairs():
    for q in draws(exams.PAIRS, 40):
        scores = [int(score) for score in f"{q.highs}, {q.lows}".split(", ")]
        assert q.auc == approx(roc_auc_score([1] * 3 + [0] * 4, scores))
        assert 0.5 < q.auc < 1
        assert q.sick < q.well
        assert nl.hoeffding_tail(q.half, q.sick) == approx(0.025)
        bound = nl.kl_upper(0.1, (1 + np.log((q.n + 1) / 0.05)) / q.n)
        assert nl.window_bound(0.1, 1, q.windows, q.r, memory=q.q) == approx(bound)


def test_objects():
    for q in draws(exams.OBJECTS):
        values = np.array([q.x1, q.y1, q.x2, q.y2])
        assert q.by_row == approx(wealth(values, np.full(4, 0.5), q.c, q.stake))
        averages = values.reshape(2, 2).mean(axis=1)
        assert q.by_object == approx(wealth(averages, np.ones(2), q.c, q.stake))
        ends = [wealth([coin, coin], np.ones(2), q.c, q.stake) for coin in [0, 1]]
        assert q.twice == approx(np.dot([1 - q.c, q.c], ends))
        assert q.by_object > max(1, q.by_row + 0.02)
        assert q.stake < 1 / q.c


def test_beyond():
    for q in draws(exams.BEYOND, 40):
        counts = [q.hits, q.alarms, q.misses]
        truth, said = np.repeat([1, 0, 1], counts), np.repeat([1, 1, 0], counts)
        assert q.precision == approx(precision_score(truth, said))
        table = dict(question=[0] * q.models, model=range(q.models), mark=[1] * q.models)
        scale = dict(value_range=(0, 1), higher_is_better=True, method="betting")
        board = nl.leaderboard(table, ["question"], "model", "mark", **scale)
        assert q.each == approx(board.intervals[0].delta / 2)
        shocks = nl.Network(range(day - q.q, day + 1) for day in range(q.days))
        assert q.worth == approx(nl.s_value(shocks), rel=1e-3)
        for gamma, share in [(q.gamma, q.lowest), (q.breaking, 0.5)]:
            assert share == approx(lowest_share(q.share, gamma))
        assert 0.5 < q.lowest < q.share


def lowest_share(seen, gamma):
    """Solve for the claim at which Chapter 19's discounted excesses have no drift."""
    return optimize.brentq(lambda c: seen * (1 - c) / gamma - (1 - seen) * c, 0, 1)


def test_claims():
    for q in draws(exams.CLAIMS):
        semesters = [q.t1, q.t2, q.t3, q.t4]
        assert q.slope == approx(np.polyfit(semesters, [q.a, q.b, q.c, q.d], 1)[0])
        assert np.polyfit(semesters, np.eye(4), 1)[0] == approx(
            [-q.outer, -q.inner, q.inner, q.outer]
        )
        assert nl.hoeffding_tail((q.bound - q.error) / q.cap, q.lecturers) == approx(0.05)


@pytest.mark.parametrize("question", QUESTIONS, ids=lambda question: question.title)
def test_marks_add_up_and_numbers_are_fit_to_print(question):
    assert question.marks == 15
    for marks, _, scheme in question.parts:
        assert sum(map(int, re.findall(r"\[(\d)\]", scheme))) == marks, scheme
    for seed in range(1000):
        facts = question.draw(Random(seed))
        text = question.asked(facts) + question.scheme(facts)
        assert not re.search(r"\d{7}|\de-|-\d|\b0\.0+\b|\bnan\b|[{}]", text), text


@pytest.mark.parametrize("paper", exams.PAPERS)
def test_each_student_and_each_secret_has_its_own_numbers(paper):
    def asked(seed, secret):
        return tuple(q.asked(facts) for q, facts in exams.deal(paper, str(seed), secret))

    papers = [asked(seed, secret) for seed in range(100) for secret in ["", "plum"]]
    assert len(set(papers)) == 200
    assert all(len(set(versions)) > 100 for versions in zip(*papers, strict=True))


def test_page_shows_the_present_questions():
    assert read(exams.PAGE) == exams.sample_page(), "run: python tasks.py exams --page"


def test_a_lecturer_writes_papers_and_schemes(tmp_path):
    def run(*arguments):
        command = [sys.executable, "-m", "tools.exams", "--folder", tmp_path, *arguments]
        return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)

    def written():
        return {f"{f.parent.name}/{f.stem}": f.read_text("utf-8") for f in tmp_path.glob("*/*")}

    assert run("007", "José", "--paper", "A", "--secret", "plum").returncode == 0
    first = written()
    assert set(first) == {
        f"{k}/A-{seed}" for k in ["papers", "schemes"] for seed in ["007", "José"]
    }
    paper, scheme = first["papers/A-007"], first["schemes/A-007"]
    answer = f"{exams.deal('A', '007', 'plum')[0][1]['half']:.4f}"
    assert answer in scheme
    assert answer not in paper
    assert "plum" not in paper + scheme
    assert re.search(r"Version \w+", paper)[0] in scheme

    assert run("007", "--paper", "A", "--secret", "plum").returncode == 0
    assert "holds another version" in run("008", "007", "--secret", "pear").stderr
    assert "cannot name a file" in run("2026/17").stderr
    assert "given twice" in run("ann", "Ann").stderr
    assert "give a seed" in run().stderr
    assert written() == first


def test_a_seed_alone_does_not_give_the_scheme(tmp_path):
    def paper(folder, seed):
        exams.write_sheets(tmp_path / folder, ["A"], [seed], "")
        return (tmp_path / folder / f"papers/A-{seed}.html").read_text("utf-8")

    first = paper("lecturer", "007")
    assert first == paper("lecturer", "007") != paper("student", "007")
    secret = (tmp_path / "lecturer/schemes/A-secret.txt").read_text()
    assert secret not in first == exams.sheet("A", "007", secret, False)
    assert paper("lecturer", "008") == exams.sheet("A", "008", secret, False)
    assert paper("anyone", "sample") == exams.sheet("A", "sample", "", False)
