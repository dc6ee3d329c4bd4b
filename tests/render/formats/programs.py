"""The outside programs that read what we write."""

import os
import re
import shutil
import subprocess
import unicodedata

import pytest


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
    return [place for place in expected if squashed(place) not in text]


def words_past_margin(path):
    """The text is 473 points wide, in the middle of an A4 page."""
    words = re.findall(r'xMin="(.*?)".*xMax="(.*?)".*>(.*)</word>', run("pdftotext", "-bbox", path, "-").stdout)
    assert words
    return [word for left, right, word in words if float(left) < 59 or float(right) > 536]
