"""The networks that the benchmark times."""

import numpy as np

import netlearn_lite as nl


def lecture_ratings():
    return nl.Network.from_table(nl.datasets.lecture_ratings(), ["student", "lecturer"])


def verbal_aggression():
    return nl.Network.from_table(nl.datasets.verbal_aggression(), ["person", "item"])


def flights():
    table = nl.datasets.flights().dropna(subset=["plane"])
    return nl.Network.from_table(table, ["plane", "date", "route"])


def bundesliga():
    return nl.Network.from_table(nl.datasets.bundesliga(), [("home", "away")])


def random_table(m, pool_size, k, exponent=0.0):
    """Draw k ids for each of m rows; id j comes with probability proportional to j^-exponent."""
    rng = np.random.default_rng(0)
    popularity = np.arange(1.0, pool_size + 1) ** -exponent
    popularity /= popularity.sum()
    return {f"pool {j}": rng.choice(pool_size, m, p=popularity) for j in range(k)}


def triples(m, pool_size, exponent=0.0):
    table = random_table(m, pool_size, 3, exponent)
    return nl.Network.from_table(table, list(table))
