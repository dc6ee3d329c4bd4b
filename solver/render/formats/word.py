"""Word, with native equations: our HTML, converted by pandoc."""

import subprocess
from base64 import b64encode
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from solver.errors import SolverError
from solver.render.document import Figure
from solver.render.figures.layout import draw
from solver.render.figures.measure import printable
from solver.render.formats.mathml import MATHML
from solver.render.formats.paged import PagedWriter
from solver.render.formats.pdf import PdfWriter
from solver.render.formats.printer import is_italic
from solver.render.formats.writer import Written
from solver.render.maths import Atom


def _atom(atom: Atom, bold: bool) -> str:
    """Pandoc reads no style sheet, and Word would space a decimal comma or pair a lone bracket outside a text."""
    if is_italic(atom) or atom.kind in ("operator", "relation", "sign") or atom == Atom("punctuation", ","):
        return MATHML.atom(atom, False)
    text = printable(atom.text).translate(str.maketrans("⟮⟯", "()")) if atom.kind == "punctuation" else atom.text
    if atom.kind == "number" and text.isdigit() and not bold:
        return MATHML.atom(atom, False)
    return MATHML.atom(Atom("text", text), bold).replace('class="bold"', 'mathvariant="bold"', int(bold))


_DIALECT = MATHML._replace(
    atom=_atom,
    row=lambda items: MATHML.row(items) if items else "<mtext>&#8203;</mtext>",
    fenced=lambda body, brackets, _: MATHML.fenced(body, brackets, True),
    large="<msub><mtext>{}</mtext>{}</msub>".format,
)


def _pandoc() -> str:
    try:
        import pypandoc

        return str(pypandoc.get_pandoc_path())
    except (ImportError, OSError):
        raise SolverError(
            'Word files need pandoc, which is not installed. In the project\'s folder, run: pip install ".[word]"'
        ) from None


class WordWriter(PagedWriter):
    template = "docx"
    dialect = _DIALECT
    soft_break = ""  # Word breaks a word that is wider than its line

    def escape(self, text: str) -> str:
        return escape(text)

    def figure(self, figure: Figure) -> str:
        images = PdfWriter(self.document, self.overrides).images(figure)
        widths = [drawing.width * drawing.scale for drawing in draw(figure, self.document.decimal_mark)]
        pictures = [(b64encode(image).decode(), width) for image, width in zip(images, widths, strict=True)]
        return str(self.macros.figure(pictures, self.text(figure.description), self.text(figure.caption)))

    def write(self) -> Written:
        pandoc = _pandoc()
        styles = self.load("docx-styles")
        with TemporaryDirectory() as folder:
            reference, script = Path(folder, "reference.docx"), Path(folder, "filter.lua")
            with ZipFile(reference, "w") as archive:
                for name, content in styles.parts.items():
                    archive.writestr(name, content.strip())
            script.write_text(self.macros.filter(), encoding="utf-8")
            options = ["--from=html", "--to=docx", f"--reference-doc={reference}", f"--lua-filter={script}"]
            result = subprocess.run([pandoc, *options, "--output=-"], input=self.source().encode(), capture_output=True)
        if result.returncode:
            raise SolverError(f"pandoc could not write the Word file: {result.stderr.decode(errors='replace').strip()}")
        return Written(result.stdout, {})
