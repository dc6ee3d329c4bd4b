"""One LaTeX file for pdfLaTeX, XeLaTeX and LuaLaTeX."""

from solver.render.figures.measure import printable
from solver.render.formats.paged import PagedWriter
from solver.render.formats.tex_math import tex_dialect
from solver.render.formats.tex_text import escape, specials


def _label(text: str, bold: bool) -> str:
    return (r"\textbf{" if bold else r"\text{") + escape(printable(text)) + "}"


class LatexWriter(PagedWriter):
    template = "tex"
    dialect = tex_dialect(_label)
    soft_break = r"\SoftBreak{}"

    def escape(self, text: str) -> str:
        return escape(text)

    def verbatim(self, line: str) -> str:
        # Spaces must keep their width, while the names of fonts and characters keep their spaces.
        return "~".join(map(escape, line.split(" ")))

    def source(self) -> str:
        body = self.blocks(self.document.root)
        return str(self.macros.document(body, specials(body), self.document))
