"""The Gibbs classifiers: their risks against sampling, their optimality, and what they charge."""

import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.optimize import minimize
from scipy.special import rel_entr, softmax

import netlearn_lite as nl

NET = nl.random_network({"student": 150, "lecturer": 80}, 600, skew=0.5, rng=0)
SAMPLE = nl.simulate(NET, shared=0.9, rng=1)
X, Y = SAMPLE.features, SAMPLE.scores > 0
WEIGHTING = nl.optimal_weighting(NET)


def sampled_risk(draws, weights=None):
    return np.average(((X @ draws.T > 0) != Y[:, None]).mean(axis=1), weights=weights)


def test_gaussian_risk_and_divergence_against_sampling():
    prior = np.array([1.0, -0.5])
    model = nl.fit_classifier(X, Y, WEIGHTING, prior=prior)
    c, draws = model.certificate, np.random.default_rng(2).normal(model.mean, size=(20_000, 2))
    assert c.empirical_risk == pytest.approx(sampled_risk(draws, WEIGHTING.weights), abs=0.002)
    log_ratio = stats.norm.logpdf(draws, model.mean) - stats.norm.logpdf(draws, prior)
    assert c.divergence == pytest.approx(log_ratio.sum(axis=1).mean(), abs=0.08)
    assert c.effective_size == WEIGHTING.effective_size
    assert c.bound == nl.pac_bayes_bound(c.empirical_risk, c.divergence, c.effective_size)


def test_no_mean_on_a_grid_has_a_better_bound():
    means = np.mgrid[-2:6:0.2, -2:6:0.2].reshape(2, -1)
    margins = np.where(Y, 1, -1)[:, None] * (X @ means) / np.linalg.norm(X, axis=1)[:, None]
    risks = WEIGHTING.mean(stats.norm.sf(margins))
    best = nl.pac_bayes_bound(risks, (means**2).sum(axis=0) / 2, WEIGHTING.effective_size).min()
    assert best - 1e-3 < nl.fit_classifier(X, Y, WEIGHTING).certificate.bound <= best


def test_the_vote_errs_only_where_half_the_posterior_does():
    model = nl.fit_classifier(X, Y, WEIGHTING)
    errors = model.predict(X) != Y
    assert errors.any()
    assert np.all(errors <= 2 * model.gibbs_losses(X, Y))
    assert model.certificate.vote_bound == 2 * model.certificate.bound


def test_rows_of_zeros_are_scored_as_they_are_predicted():
    features = X * (np.arange(600) % 5 > 0)[:, None]
    model = nl.fit_classifier(features, Y)
    assert model.certificate.empirical_risk == pytest.approx(model.gibbs_losses(features, Y).mean())


def test_a_choice_among_priors_is_paid_for():
    one = nl.fit_classifier(X, Y, prior=[3, 3])
    three = nl.fit_classifier(X, Y, prior=[[-9, 0], [3, 3], [0, -9]])
    shift = three.mean - 3
    assert three.certificate.divergence == pytest.approx(shift @ shift / 2 + math.log(3))
    assert three.certificate.bound > one.certificate.bound
    assert "independent" in one.certificate.note


def test_labels_come_back_as_they_were_given():
    labels = pd.Series(np.where(Y, "good", "bad"))
    model = nl.fit_classifier(pd.DataFrame(X), labels, positive="good")
    assert model.predict([[2, 2], [-2, -2]]).tolist() == ["good", "bad"]


def test_gibbs_posterior_is_as_good_as_a_search_over_all_posteriors():
    votes = X @ np.random.default_rng(3).normal(size=(2, 8)) > 0
    prior, risks = np.arange(1, 9) / 36, WEIGHTING.mean(votes != Y[:, None])

    def bound(q):
        return nl.pac_bayes_bound(q @ risks, rel_entr(q, prior).sum(), WEIGHTING.effective_size)

    model = nl.fit_finite_class(votes, Y, WEIGHTING, prior=prior)
    assert model.certificate.bound == pytest.approx(bound(model.posterior))
    assert model.certificate.bound <= minimize(lambda z: bound(softmax(z)), -9 * risks).fun + 1e-9
    assert WEIGHTING.mean(model.gibbs_losses(votes, Y)) == pytest.approx(model.posterior @ risks)


def test_a_classifier_without_prior_mass_gets_no_posterior_mass():
    model = nl.fit_finite_class(np.column_stack([Y, ~Y]), Y, prior=[0, 1])
    assert model.posterior.tolist() == [0, 1]
    assert model.certificate.is_vacuous


def test_each_set_gets_its_own_posterior_and_the_mixture_is_certified():
    cover = nl.fractional_cover(NET)
    model = nl.fit_per_cover_set(X, Y, cover)
    rng, risks = np.random.default_rng(4), []
    for rows, mean in zip(cover.sets, model.means, strict=True):
        margins = np.where(Y[rows], 1, -1) * (X[rows] @ mean) / np.linalg.norm(X[rows], axis=1)
        risks.append(stats.norm.sf(margins).mean())
    divergences = (model.means**2).sum(axis=1) / 2
    assert model.certificate.bound == pytest.approx(nl.cover_bound(risks, divergences, cover))
    assert model.shares == pytest.approx(cover.weights * [len(s) for s in cover.sets] / 600)
    draws = rng.normal(rng.choice(model.means, 20_000, p=model.shares))
    assert model.gibbs_losses(X, Y).mean() == pytest.approx(sampled_risk(draws), abs=0.004)


def test_joint_minimisation_is_no_worse_than_separate_or_single_posteriors():
    cover = nl.fractional_cover(NET)
    joint = nl.fit_per_cover_set(X, Y, cover, jointly=True).certificate.bound
    single = nl.fit_classifier(X, Y, nl.chromatic_weighting(NET)).certificate
    assert joint <= nl.fit_per_cover_set(X, Y, cover).certificate.bound
    assert joint <= nl.chromatic_bound(single.empirical_risk, single.divergence, 600, cover.total)


def test_a_learned_prior_sees_nothing_that_touches_the_certified_rows():
    model = nl.fit_with_learned_prior(X, Y, NET, rng=0)
    prior, certified = model.prior_rows, model.certified_rows
    assert set(NET.subset(prior).objects).isdisjoint(NET.subset(certified).objects)
    assert model.centre == pytest.approx(X[prior].mean(axis=0))
    assert model.scale == pytest.approx(X[prior].std(axis=0))

    # Rebuild the certificate from the public parts, without the dropped rows.
    standard = np.column_stack([(X - model.centre) / model.scale, np.ones(600)])

    def fit(rows, **options):
        weighting = nl.optimal_weighting(NET.subset(rows))
        return nl.fit_classifier(standard[rows], Y[rows], weighting, **options)

    rebuilt = fit(certified, prior=np.outer([0, 1, 2, 4, 8], fit(prior).mean))
    assert model.certificate.bound == pytest.approx(rebuilt.certificate.bound)
    assert f"{600 - len(prior) - len(certified)} dropped" in model.certificate.note


def test_a_learned_prior_does_not_depend_on_the_units():
    bounds = [nl.fit_with_learned_prior(x, Y, NET, rng=0).certificate for x in (X, 1e3 * X + 50)]
    assert bounds[0].bound == pytest.approx(bounds[1].bound)


def test_windows_are_the_examples_of_a_plain_classifier():
    sequence = np.random.default_rng(5).normal(size=304)
    labels = np.roll(sequence, 2) > np.roll(sequence, -1)
    features = [[*sequence[t - 2 : t + 3], 1] for t in range(2, 302)]
    weighting = nl.chromatic_weighting(nl.families.windows(300, radius=2))
    plain = nl.fit_classifier(features, labels[2:-2], weighting)
    model = nl.fit_windowed(sequence, labels, radius=2)
    assert model.certificate.bound == pytest.approx(plain.certificate.bound)
    assert model.predict(sequence).tolist() == plain.predict(features).tolist()
    longer = nl.fit_windowed(sequence, labels, radius=2, memory=5)
    assert longer.certificate.effective_size == pytest.approx(30)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: nl.fit_classifier(X[:-1], Y[:-1], WEIGHTING), "599"),
        (lambda: nl.fit_classifier(X * np.nan, Y), "features .* row 0"),
        (lambda: nl.fit_classifier(X, Y + 1), "positive="),
        (lambda: nl.fit_classifier(X, Y, prior=[1, 2, 3]), "prior must be .* 2 numbers"),
        (lambda: nl.fit_classifier(X, Y, delta=5), "delta"),
        (lambda: nl.fit_classifier(X, Y).predict([[1, 2, 3]]), "3 columns"),
        (lambda: nl.fit_finite_class(X, Y), "votes must be one of"),
        (lambda: nl.fit_finite_class(X > 0, Y, prior=[1, 1]), "add up to 1"),
        (lambda: nl.fit_per_cover_set(X[:9], Y[:9], nl.fractional_cover(NET)), "600 examples"),
        (lambda: nl.fit_with_learned_prior(X, Y, nl.families.star(600)), "fold empty"),
        (lambda: nl.fit_windowed(X[:4], Y[:4], radius=2), "at least 5 positions"),
        (lambda: nl.fit_windowed(X, Y, radius=1, memory=-1), "memory"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_bare_weights_and_a_network_in_place_of_a_cover_are_refused():
    with pytest.raises(TypeError, match="must be a Weighting"):
        nl.fit_classifier(X, Y, np.ones(600))
    with pytest.raises(TypeError, match="fractional_cover"):
        nl.fit_per_cover_set(X, Y, NET)
