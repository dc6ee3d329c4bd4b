"""Exact numbers: SymPy values, with a unique form for sums of logarithms."""
