"""Opens the page of `heddle profile --html` in Chromium."""

import shutil
import subprocess
import unittest
from collections import Counter
from html.parser import HTMLParser
from pathlib import Path

from support import HERE, ROOT, HeddleTest

BROWSER = shutil.which("chromium")


class Page(HTMLParser):
    """The elements of a page, and the text outside its scripts."""

    def __init__(self, markup: str) -> None:
        super().__init__()
        self.tags: Counter[str] = Counter()
        self.attributes: set[str] = set()
        self.text = ""
        self.feed(markup)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.tags[tag] += 1
        self.attributes.update(name for name, _ in attrs)

    def handle_data(self, data: str) -> None:
        if self.cdata_elem not in ("script", "style"):
            self.text += data


@unittest.skipUnless(BROWSER, "needs Chromium: scripts/install-dependencies --browser")
class PageTest(HeddleTest):
    def open_page(self, *target: str | Path, script: str = "") -> Page:
        page = self.folder / "page.html"
        self.succeed("profile", "--html", page, *target)
        if script:
            with page.open("a") as file:
                file.write(f"<script>{script}</script>")
        # Chromium's own sandbox does not start for root, as in a container.
        flags = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"]
        flags += ["--enable-logging=stderr", f"--user-data-dir={self.folder / 'browser'}"]
        result = subprocess.run(
            [str(BROWSER), *flags, "--dump-dom", page.as_uri()],
            capture_output=True,
            text=True,
            timeout=120,
            check=True,
        )
        self.assertNotIn("CONSOLE", result.stderr)
        return Page(result.stdout)

    def test_every_part_is_drawn(self) -> None:
        page = self.open_page("--gpu", "t4", HERE / "programs/wasteful.cu")
        for text in ["Worst global", "Warp instr.", "The slope is the T4's", "stream 2"]:
            self.assertIn(text, page.text)
        self.assertNotRegex(page.text, r"NaN|undefined|Infinity|\bfalse\b")
        self.assertNotIn("src", page.attributes)

    def test_every_control_works(self) -> None:
        script = (HERE / "use_page.js").read_text()
        page = self.open_page(HERE / "programs/wasteful.cu", script=script)
        self.assertIn("Every control works.", page.text)
        self.assertNotRegex(page.text, r"NaN|undefined|Infinity|\bfalse\b")

    def test_a_profile_without_arithmetic_or_advice(self) -> None:
        page = self.open_page(ROOT / "examples/tutorial/fast.cu")
        self.assertIn("Nothing to mend.", page.text)
        self.assertIn("none has a place on the roofline", page.text)

    def test_source_text_and_names_stay_text(self) -> None:
        source = self.folder / "<img src=x onerror=alert(1)>&amp;.cu"
        source.write_bytes(b"// Not UTF-8: \xff\n" + (HERE / "programs/hostile.cu").read_bytes())
        page = self.open_page(source)
        self.assertEqual((page.tags["script"], page.tags["img"], page.tags["h1"]), (2, 0, 1))
        self.assertNotIn("onerror", page.attributes)
        for text in [
            '</script><script>document.title = "broken"</script> <!-- @include page.css@ &lt;',
            "hostile<script::Img<H1> >",
            source.name,
        ]:
            self.assertIn(text, page.text)
