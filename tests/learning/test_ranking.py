"""The ranker: its Gibbs risk against sampling, its memory, and its certificate on real data."""

import math
import tracemalloc

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer
from sklearn.metrics.pairwise import rbf_kernel

import netlearn_lite as nl
from netlearn_lite.learning import pairs

RNG = np.random.default_rng(0)
Y = np.arange(50) < 20
X = RNG.normal(size=(50, 2)) + Y[:, None]


def misordered(scores):
    return np.mean(scores[:, :20, None] <= scores[:, None, 20:])


def test_linear_gibbs_risk_against_sampling():
    features = X.round()  # with ties
    model = nl.fit_ranker(features, Y)
    c, draws = model.certificate, np.random.default_rng(1).normal(model.mean, size=(20_000, 2))
    assert c.empirical_risk == pytest.approx(misordered(draws @ features.T), abs=0.003)
    assert (c.divergence, c.effective_size) == pytest.approx((model.mean @ model.mean / 2, 20))
    assert c.bound < nl.ranking_bound(c.empirical_risk, c.divergence, 20, 30)
    assert misordered(model.predict(features)[None]) <= 2 * c.empirical_risk


def test_kernel_gibbs_risk_against_draws_of_a_gaussian_process():
    model = nl.fit_ranker(X, Y, kernel_width=1.5)
    gamma = 1 / (2 * 1.5**2)
    draws = np.random.default_rng(2).multivariate_normal(
        model.predict(X), rbf_kernel(X, gamma=gamma), 20_000
    )
    assert model.certificate.empirical_risk == pytest.approx(misordered(draws), abs=0.003)
    squared_norm = model.mean @ rbf_kernel(model.landmarks, gamma=gamma) @ model.mean
    assert model.certificate.divergence == pytest.approx(squared_norm / 2)


def test_a_choice_of_width_is_paid_for():
    model = nl.fit_ranker(X, Y, kernel_width=[0.01, 1.5, 0.02])
    squared_norm = model.mean @ rbf_kernel(model.landmarks, gamma=1 / 4.5) @ model.mean
    assert model.kernel_width == 1.5
    assert model.certificate.divergence == pytest.approx(squared_norm / 2 + math.log(3))


def test_a_kernel_ranks_a_ring_that_no_line_can():
    points = np.random.default_rng(3).normal(size=(600, 2))
    inside = np.linalg.norm(points, axis=1) < 1.1
    assert nl.fit_ranker(points, inside).certificate.bound > 0.5
    assert nl.fit_ranker(points, inside, kernel_width=1).certificate.bound < 0.2


@pytest.mark.parametrize("width", [None, 1])
def test_ties_count_as_errors(width):
    certificate = nl.fit_ranker(np.ones((50, 2)), Y, kernel_width=width).certificate
    assert certificate.empirical_risk == 1
    assert certificate.is_vacuous


def test_the_size_of_the_blocks_does_not_matter(monkeypatch):
    model = nl.fit_ranker(X, Y)
    monkeypatch.setattr(pairs, "BLOCK", 100)
    monkeypatch.setattr(pairs, "REMEMBERED", 0)
    assert model.gibbs_risk(X, Y) == pytest.approx(model.certificate.empirical_risk, rel=1e-12)


def test_25_million_pairs_take_far_less_memory_than_one_number_each():
    labels = np.arange(10_000) < 5000
    features = np.random.default_rng(4).normal(size=(10_000, 2)) + labels[:, None]
    model = nl.fit_ranker(X, Y)
    tracemalloc.start()
    model.gibbs_risk(features, labels)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50e6


def test_breast_cancer_certificate_is_under_17_per_cent():
    features, benign = load_breast_cancer(return_X_y=True)
    aside, train, test = np.split(np.random.default_rng(0).permutation(569), [80, 460])
    features = features / features[aside].std(axis=0)
    model = nl.fit_ranker(features[train], benign[train], positive=0)
    assert model.gibbs_risk(features[test], benign[test]) < model.certificate.bound < 0.17


@pytest.mark.parametrize(
    ("labels", "options", "message"),
    [
        (np.ones(50), {}, "only one class"),
        (Y, {"kernel_width": 0}, "kernel_width must be positive"),
        (Y, {"kernel_width": []}, "kernel_width is empty"),
        (Y, {"kernel_width": 1, "prior": [0, 0]}, "linear scorers only"),
    ],
)
def test_bad_input_is_named(labels, options, message):
    with pytest.raises(ValueError, match=message):
        nl.fit_ranker(X, labels, **options)
