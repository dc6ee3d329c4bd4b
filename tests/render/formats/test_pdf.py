import re
from io import BytesIO

import pytest
from pypdf import PdfReader

from solver.errors import SolverError
from solver.render.formats import write
from tests.render.formats.programs import lost_labels, pdf_text, run, words_past_margin
from tests.render.formats.sheets import AWKWARD, Sheet, ordinary, oversized, random_labels, table, with_labels


def saved(document, folder):
    (folder / "key.pdf").write_bytes(write(document, "pdf").content)
    return folder / "key.pdf"


def pages(document):
    return PdfReader(BytesIO(write(document, "pdf").content)).pages


@pytest.mark.parametrize("labels", [AWKWARD, random_labels(1), random_labels(2)])
def test_labels_read_as_typed(labels, tmp_path):
    assert lost_labels(pdf_text(saved(with_labels(labels), tmp_path)), labels) == []


def test_nothing_passes_the_margin(tmp_path):
    assert words_past_margin(saved(oversized(), tmp_path)) == []


def test_pages_are_a4_and_numbered():
    for number, page in enumerate(pages(ordinary()), 1):
        assert (round(page.mediabox.width), round(page.mediabox.height)) == (595, 842)
        assert page.extract_text().split()[-1] == str(number)


def test_a_long_table_repeats_its_header():
    found = pages(Sheet().document(table([["Number", "Square"], *[[n, n * n] for n in range(120)]])))
    assert len(found) > 2
    assert all("Square" in page.extract_text() for page in found)


def test_a_heading_never_ends_a_page():
    sections = [f"{'<p>line</p>' * count}<h level='1'>Heading</h><p>line</p><pagebreak/>" for count in range(30, 44)]
    assert all(page.extract_text().split()[-2] == "line" for page in pages(Sheet().document(*sections)))


def test_system_fonts_serve_other_scripts(tmp_path):
    if "Noto" not in run("fc-list", ":lang=zh").stdout:
        pytest.skip("no Noto font for Chinese is installed")
    assert lost_labels(pdf_text(saved(with_labels(["色泽"]), tmp_path)), ["色泽"]) == []


def test_a_character_in_no_font_is_named():
    with pytest.raises(SolverError, match=r"U\+10F70 OLD UYGHUR LETTER ALEPH.*Noto"):
        write(Sheet().document("<p>a\U00010f70</p>"), "pdf")


def test_long_headings_of_narrow_columns_stand_on_end_to_keep_the_table_whole():
    (page,) = pages(Sheet().document(table([["Value", *[f"rhizoctonia-{n}" for n in range(19)]], ["v", *range(19)]])))
    assert page.extract_text().count("Value") == 1


def test_a_pdf_has_no_date_and_its_bytes_repeat():
    content = write(ordinary(), "pdf").content
    assert not re.search(rb"CreationDate|CreateDate|ModDate", content)
    assert write(ordinary(), "pdf").content == content


def test_an_answer_never_stands_alone_on_a_page():
    sections = [f"{'<p>line</p>' * count}<answer><p>Answer</p></answer><pagebreak/>" for count in range(34, 44)]
    assert all("line" in page.extract_text() for page in pages(Sheet().document(*sections)))
