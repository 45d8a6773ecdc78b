"""Numbers in, numbers out: kl, tails, intervals, least-squares risk and PAC-Bayes."""

from .intervals import Interval, mean_interval
from .inverses import epsilon_for, size_for
from .kl import binary_kl, kl_lower, kl_upper
from .least_squares import ball_log_covering_number, least_squares_tail, printed_least_squares_tail
from .tails import bennett_tail, bernstein_tail, hoeffding_tail, janson_tail

__all__ = [
    "Interval",
    "ball_log_covering_number",
    "bennett_tail",
    "bernstein_tail",
    "binary_kl",
    "epsilon_for",
    "hoeffding_tail",
    "janson_tail",
    "kl_lower",
    "kl_upper",
    "least_squares_tail",
    "mean_interval",
    "printed_least_squares_tail",
    "size_for",
]
