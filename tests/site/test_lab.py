"""A chapter in a real JupyterLab: its theorems render, and its explorer is live."""

import json
import os
import subprocess
import sys
import time

import pytest
from playwright.sync_api import expect

from tools.notebooks import BOOK, read, write


@pytest.fixture
def lab(tmp_path):
    folders = ["JUPYTER_RUNTIME_DIR", "JUPYTER_CONFIG_DIR", "JUPYTERLAB_WORKSPACES_DIR"]
    folders += ["JUPYTER_DATA_DIR"]
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--expose-app-in-browser"]
    options += ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
    options += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    server = subprocess.Popen(
        [sys.executable, "-m", "jupyterlab", *options],
        cwd=tmp_path,
        env=os.environ | dict.fromkeys(folders, str(tmp_path / "state")),
    )
    try:
        while not list(tmp_path.glob("state/jpserver-*-open.html")):
            assert server.poll() is None, "JupyterLab did not start"
            time.sleep(0.2)
        info = json.loads(next(tmp_path.glob("state/jpserver-*.json")).read_text())
        yield f"{info['url']}lab/tree/chapter.ipynb?token={info['token']}"
    finally:
        server.terminate()
        server.wait()


def test_explorer_and_theorem_in_jupyterlab(browser, lab, tmp_path):
    notebook = read(BOOK / "02-networked-examples.ipynb")
    wanted = ["import netlearn_lite", "def usual_interval", "@viz.explorer", "{prf:proposition}"]
    notebook.cells = [c for c in notebook.cells if any(text in c.source for text in wanted)]
    write(notebook, tmp_path / "chapter.ipynb")

    tab = browser.new_page(viewport={"width": 1280, "height": 2400})
    tab.set_default_timeout(120_000)
    tab.goto(lab)
    kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
    tab.wait_for_function(f"{kernel}?.status === 'idle'")
    tab.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
    picture = tab.locator(".widget-html img")
    before = picture.get_attribute("src")
    tab.locator(".noUi-handle").first.press("ArrowLeft")
    expect(picture).not_to_have_attribute("src", before, timeout=60_000)

    theorem = tab.locator(".jp-MarkdownCell .myst").first
    expect(theorem).to_contain_text("Variance with additive effects")
    expect(theorem).not_to_contain_text(":::")
    expect(theorem.locator(".katex").first).to_be_visible()
