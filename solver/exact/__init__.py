"""Exact numbers: SymPy values, with unique forms for sums of logarithms and for surds."""
