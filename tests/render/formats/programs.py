"""The outside programs that read what we write."""

import os
import re
import shutil
import subprocess
import threading
import unicodedata
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

QUIET = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"
# Loads the sheet at a phone's width, and reports what it fetched and whether it is wider than the screen.
PROBE = b"""<!DOCTYPE html><link rel="icon" href="data:,"><iframe src="/key.html" width="360" onload="
  const sheet = this.contentDocument.documentElement;
  document.title = `fetched ${this.contentWindow.performance.getEntriesByType('resource').length}, `
    + `overflow ${sheet.scrollWidth - sheet.clientWidth}`"></iframe>"""


def run(name, *arguments, cwd=None):
    """Run a program. Its absence skips the test, except in CI."""
    path = shutil.which(name)
    if path is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{name} is not installed")
    command = [path, *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", errors="replace", timeout=300)


def pdf_text(path, order="-raw"):
    return unicodedata.normalize("NFC", run("pdftotext", order, path, "-").stdout)


def squashed(text):
    return "".join(text.split())


def lost_labels(text, labels, figures=True):
    """The places in `with_labels(labels)` whose label is not in `text` as typed."""
    text = squashed(text)
    forms = ["h{0}{1}h{0}", "{1}p{0}", "{1}l{0}", "b{0}{1}b{0}", "c{0}{1}c{0}", "{1}t{0}", "m{0}{1}m{0}", "v{0}{1}v{0}"]
    expected = [
        form.format(number, label) for number, label in enumerate(labels) for form in forms + ["f{0}{1}f{0}"] * figures
    ]
    return [place for place in expected if squashed(place) not in text and not _is_in_a_name(place, text)]


def _is_in_a_name(place, text):
    """A name in plain text quotes a label that holds quotes, and doubles them."""
    return place.startswith("m") and squashed('"' + place.replace('"', '""') + '"') in text


def words_past_margin(path):
    """The text is 473 points wide, in the middle of an A4 page."""
    words = re.findall(r'xMin="(.*?)".*xMax="(.*?)".*>(.*)</word>', run("pdftotext", "-bbox", path, "-").stdout)
    assert words
    return [word for left, right, word in words if float(left) < 59 or float(right) > 536]


def attempt(engine, source, folder):
    (folder / "key.tex").write_bytes(source)
    return run(engine, "-interaction=nonstopmode", "-halt-on-error", "key.tex", cwd=folder)


def compiled(engine, source, folder):
    result = attempt(engine, source, folder)
    assert result.returncode == 0, result.stdout[-2000:]
    log = (folder / "key.log").read_text(encoding="utf-8", errors="replace")
    assert re.findall("(?:Overfull|Missing character).*", log) == []
    return folder / "key.pdf"


def browse(content, folder):
    """What Chromium makes of a page: the probe's report, the console's messages and the paths that it asked for."""
    (folder / "key.html").write_bytes(content)
    (folder / "probe.html").write_bytes(PROBE)
    asked = []

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            asked.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), lambda *request: Handler(*request, directory=folder)) as server:
        threading.Thread(target=server.serve_forever).start()
        flags = [*QUIET.split(), "--disable-sync", f"--user-data-dir={folder / 'profile'}", "--enable-logging=stderr"]
        flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
        try:
            result = run(
                "chromium", "--headless", *flags, "--dump-dom", f"http://127.0.0.1:{server.server_port}/probe.html"
            )
        finally:
            server.shutdown()
    return re.findall("<title>(.*)</title>", result.stdout), re.findall("CONSOLE.*", result.stderr), set(asked)


def converted(content, folder):
    (folder / "key.docx").write_bytes(content)
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    run("soffice", profile, "--headless", "--convert-to", "pdf", "key.docx", cwd=folder)
    return pdf_text(folder / "key.pdf", "-layout")
