"""Word, with native equations: our HTML, converted by pandoc."""

import os
import re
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
from solver.render.formats.fitting import LINE
from solver.render.formats.linear import plain_math
from solver.render.formats.omml import OMML
from solver.render.formats.paged import PagedWriter
from solver.render.formats.pdf import PdfWriter
from solver.render.formats.printer import atoms
from solver.render.formats.writer import Written
from solver.render.maths import Bold, Math


def _suits_equation(math: Math) -> bool:
    """LibreOffice reads these characters of a label as its own formula language."""
    return not any(atom.kind == "text" and re.search(r'["{}\\]', printable(atom.text)) for atom in atoms(math))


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
    dialect = OMML
    soft_break = ""  # Word breaks a word that is wider than its line
    turns_headings = False  # pandoc cannot ask for it

    def escape(self, text: str) -> str:
        return escape(text)

    def math(self, math: Math) -> str:
        """Bare numbers and sets of them are text, which wraps and takes the size of its cell."""
        if _suits_equation(math) and any(atom.kind in ("variable", "function") for atom in atoms(math)):
            return super().math(math)
        text = self.text(plain_math(math))
        return str(self.macros.b(text)) if isinstance(math, Bold) else text

    def equation(self, math: Math) -> str:
        if not _suits_equation(math):
            return str(self.macros.styled("Equation", self.macros.paragraph(self.math(math), False)))
        with self.within(min(self.room, LINE * 0.88)):  # LibreOffice sets every formula in 12 points
            return super().equation(math)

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
            result = subprocess.run(
                [pandoc, *options, "--output=-"],
                input=self.source().encode(),
                capture_output=True,
                env=os.environ | {"SOURCE_DATE_EPOCH": "0"},  # the same sheet gives the same bytes
            )
        if result.returncode:
            raise SolverError(f"pandoc could not write the Word file: {result.stderr.decode(errors='replace').strip()}")
        return Written(result.stdout, {})
