from solver.render.figures.measure import cells
from solver.render.formats.fitting import Need, fit_listing, fit_table


def test_only_the_long_column_wraps():
    (fit,) = fit_table([Need(2, 2), Need(150, 9), Need(12, 9)], line=43, gap=1)
    assert (fit.scale, fit.widths) == (1, [2, 26, 12])


def test_a_table_shrinks_before_it_splits():
    (fit,) = fit_table([Need(4, 4)] * 10, line=43, gap=1)
    assert fit.scale == 0.8


def test_parts_repeat_the_first_column_and_hold_each_other_once():
    fits = fit_table([Need(4, 4)] * 40, line=43, gap=1)
    assert all(fit.columns[0] == 0 and (sum(fit.widths) + len(fit.widths)) * fit.scale <= 43 for fit in fits)
    assert [column for fit in fits for column in fit.columns[1:]] == list(range(1, 40))


def test_a_long_line_of_a_listing_folds_under_its_branch():
    _, lines = fit_listing(["│   ├── " + "色" * 100])
    assert max(map(cells, lines)) <= 105
    assert lines[1].startswith("│   │")
    assert "".join(lines).count("色") == 100
