"""Where tables come from: real data sets, simulators and a reader's own files."""

from . import datasets
from .simulators import Sample, random_network, simulate

__all__ = ["Sample", "datasets", "random_network", "simulate"]
