"""Figures, laid out once as boxes, lines and text. A format only has to draw those."""
