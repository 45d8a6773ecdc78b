"""Time a cold build, a rebuild after one edit, and the explorers. It works on a copy."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat

from tools.browser import open_chromium
from tools.notebooks import ROOT, read, write

# From a change of each control until its new picture has been drawn, in milliseconds.
SWAPS = """async () => {
  const times = [];
  for (const control of document.querySelectorAll(".nl-explorer :is(input, select)")) {
    const picture = control.closest("figure").querySelector("img");
    picture.scrollIntoView({ behavior: "instant" });
    await new Promise((done) => setTimeout(done, 200));
    const start = performance.now();
    control.value = +control.value ? control.value - 1 : 1;
    control.dispatchEvent(new Event("input", { bubbles: true }));
    await new Promise((done) => (picture.onload = done));
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    times.push(performance.now() - start);
  }
  return times;
}"""


def build(copy):
    start = time.perf_counter()
    for step in ["tools.book", "tools.slides"]:
        env = os.environ | {"PYTHONPATH": str(copy)}
        subprocess.run([sys.executable, "-m", step], cwd=copy, env=env, check=True)
    return time.perf_counter() - start


def main():
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "book")
        shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*", "_build"))
        cold = build(copy)
        notebook = read(path := copy / "book/07-weighted-learning.ipynb")
        notebook.cells.append(nbformat.v4.new_code_cell("edited = True"))
        write(notebook, path)
        print(f"cold build {cold:.0f} s; rebuild after editing one chapter {build(copy):.0f} s")
        with open_chromium() as browser:
            tab, times = browser.new_page(), []
            for page in sorted(copy.glob("_build/html/book/*.html")):
                tab.goto(page.as_uri())
                tab.wait_for_timeout(3000)
                times += tab.evaluate(SWAPS)
        middle = statistics.median(times)
        print(f"{len(times)} controls: median {middle:.0f} ms, slowest {max(times):.0f} ms")


if __name__ == "__main__":
    main()
