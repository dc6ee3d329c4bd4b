"""The trace: keys that name quantities, formulas over keys, and the steps and choices worked from them."""
