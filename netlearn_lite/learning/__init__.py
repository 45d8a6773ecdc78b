"""Learners that use safe weights, and splits that respect shared objects."""

from .least_squares import fit_least_squares
from .splits import NetworkSplit

__all__ = ["NetworkSplit", "fit_least_squares"]
