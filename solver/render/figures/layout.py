"""From a figure to its drawings."""

from solver.render.document import Bars, Densities, Figure, Tree
from solver.render.figures.charts import draw_bars, draw_densities
from solver.render.figures.drawing import Drawing
from solver.render.figures.trees import draw_tree


def draw(figure: Figure, decimal_mark: str) -> list[Drawing]:
    """One drawing, or several if the figure is taller than a page."""
    match figure:
        case Bars():
            return draw_bars(figure)
        case Tree():
            return draw_tree(figure.root)
        case Densities():
            return draw_densities(figure, decimal_mark)
