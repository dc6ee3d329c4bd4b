import os
import re
import threading
from html import unescape
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from solver.render.formats import html_fragment, write
from tests.render.formats.programs import lost_labels, run
from tests.render.formats.sheets import AWKWARD, ordinary, oversized, random_labels, with_labels

QUIET = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"
# Loads the sheet at a phone's width, and reports what it fetched and whether it is wider than the screen.
PROBE = b"""<!DOCTYPE html><link rel="icon" href="data:,"><iframe src="/key.html" width="360" onload="
  const sheet = this.contentDocument.documentElement;
  document.title = `fetched ${this.contentWindow.performance.getEntriesByType('resource').length}, `
    + `overflow ${sheet.scrollWidth - sheet.clientWidth}`"></iframe>"""


def tags(page):
    return re.findall(r"<([a-z]\w*)", page)


@pytest.mark.parametrize("labels", [AWKWARD, *(random_labels(seed) for seed in range(4))])
def test_labels_stay_text(labels):
    page = html_fragment(with_labels(labels))
    assert lost_labels(unescape(re.sub("<[^>]*>", "", page)), labels) == []
    assert tags(page) == tags(html_fragment(with_labels(["x"] * len(labels))))


def test_a_fragment_styles_only_itself():
    (styles,) = re.findall("<style>(.*?)</style>", html_fragment(ordinary()), re.DOTALL)
    selectors = [selector.strip() for selector in re.findall(r"([^{}]+)\{", re.sub(r"\([^{]*?\)", "", styles))]
    assert selectors
    assert [each for each in selectors if not re.fullmatch(r"(@media|\.solver-sheet)[^,]*", each)] == []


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


@pytest.mark.parametrize("document", [ordinary(), oversized(), with_labels(AWKWARD)])
def test_a_browser_needs_nothing_more_and_a_phone_is_wide_enough(document, tmp_path):
    report = browse(write(document, "html").content, tmp_path)
    assert report == (["fetched 0, overflow 0"], [], {"/probe.html", "/key.html"})


def test_the_probe_notices_a_faulty_page(tmp_path):
    report, messages, asked = browse(b'<img src="a.png"><script>nothing()</script>', tmp_path)
    assert report[0].startswith("fetched 1")
    assert messages
    assert "/a.png" in asked
