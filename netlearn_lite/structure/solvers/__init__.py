"""The algorithms behind the weightings. They see an incidence matrix, never ids or outcomes."""
