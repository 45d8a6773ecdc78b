"""The kl divergence and its inverses, against 400-digit arithmetic."""

import math

import mpmath
import numpy as np
import pytest

import netlearn_lite as nl

SHARES = [0, 1e-300, 1e-17, 1e-9, 1e-3, 0.1, 0.5, 0.9, 1 - 1e-9, 1 - 2**-53, 1]
BUDGETS = [1e-300, 1e-30, 1e-15, 1e-8, 1e-3, 0.1, 1, 5, 40, 700, 1e9]


def exact_kl(q, p):
    with mpmath.workdps(400):
        q, p = mpmath.mpf(q), mpmath.mpf(p)
        terms = [(a, b) for a, b in [(q, p), (1 - q, 1 - p)] if a]
        return sum(a * mpmath.log(a / b) if b else mpmath.inf for a, b in terms)


def cases():
    rng = np.random.default_rng(0)
    drawn = zip(rng.random(300).tolist(), (10 ** rng.uniform(-12, 2, 300)).tolist(), strict=True)
    return [(q, budget) for q in SHARES for budget in BUDGETS] + list(drawn)


def test_values_at_the_ends():
    assert nl.binary_kl(0, 0.001) == pytest.approx(0.0010005003335835, rel=1e-12)
    assert nl.binary_kl([0, 1, 0.5, 0.5], [0, 1, 0, 1]).tolist() == [0, 0, math.inf, math.inf]
    assert 0 <= nl.kl_upper(0, 0.1) - (1 - mpmath.exp(-0.1)) < 1e-14
    assert nl.kl_upper(1, 0.1) == 1
    assert nl.kl_lower(0, 0.1) == 0
    assert nl.kl_upper(0.3, 0) == nl.kl_lower(0.3, 0) == 0.3
    assert (nl.kl_lower(0.3, math.inf), nl.kl_upper(0.3, math.inf)) == (0, 1)


def test_divergence_matches_mpmath():
    for q in SHARES:
        for p in [*SHARES[1:-1], q * (1 - 1e-4)]:
            assert nl.binary_kl(q, p) == pytest.approx(float(exact_kl(q, p)), rel=1e-9, abs=1e-30)


def test_upper_inverse_is_above_the_root_and_within_1e_12_of_it():
    for q, budget in cases():
        p = nl.kl_upper(q, budget)
        assert q <= p <= 1
        assert p == 1 or exact_kl(q, p) >= budget, (q, budget)
        assert exact_kl(q, max(q, p - 1e-12)) <= budget, (q, budget)


def test_lower_inverse_is_below_the_root_and_within_1e_12_of_it():
    for q, budget in cases():
        p = nl.kl_lower(q, budget)
        assert 0 <= p <= q
        assert p == 0 or exact_kl(q, p) >= budget, (q, budget)
        assert exact_kl(q, min(q, p + 1e-12)) <= budget, (q, budget)


@pytest.mark.parametrize("inverse", [nl.kl_upper, nl.kl_lower])
def test_inverses_broadcast_however_long_the_input(inverse):
    q, budgets = np.linspace(0, 1, 20_001)[:, None], [0, 0.01, 3]
    table = inverse(q, budgets)
    assert table.shape == (20_001, 3)
    for row in [0, 7, 9_999, 20_000]:
        assert table[row] == pytest.approx([inverse(q[row, 0], b) for b in budgets], rel=1e-14)
    assert isinstance(inverse(0.2, 0.1), float)
    assert inverse([], 0.1).shape == (0,)


def test_kl_is_jointly_convex_and_obeys_pinsker():
    q, p, r, s, t = np.random.default_rng(1).random((5, 2000))
    mixed = nl.binary_kl(t * q + (1 - t) * r, t * p + (1 - t) * s)
    assert np.all(mixed <= t * nl.binary_kl(q, p) + (1 - t) * nl.binary_kl(r, s) + 1e-12)
    assert np.all(nl.binary_kl(q, p) >= 2 * (q - p) ** 2)


@pytest.mark.parametrize(
    ("function", "args", "message"),
    [
        (nl.binary_kl, (1.2, 0.5), "q must be between 0 and 1, but got 1.2"),
        (nl.binary_kl, (0.5, [0.1, np.nan]), "p must .* nan in row 1"),
        (nl.kl_upper, (0.5, -1), "budget must be at least 0"),
        (nl.kl_lower, (None, 1), "q must"),
    ],
)
def test_bad_input_is_named(function, args, message):
    with pytest.raises(ValueError, match=message):
        function(*args)
