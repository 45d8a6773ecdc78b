"""Chapters in a real JupyterLab: theorems render, and the widgets are live."""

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


def run_cells(browser, lab, folder, chapter, wanted):
    """Run the cells of a chapter that hold one of the wanted texts."""
    notebook = read(BOOK / chapter)
    notebook.cells = [c for c in notebook.cells if any(text in c.source for text in wanted)]
    write(notebook, folder / "chapter.ipynb")
    tab = browser.new_page(viewport={"width": 1280, "height": 2400})
    tab.set_default_timeout(120_000)
    tab.goto(lab)
    kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
    tab.wait_for_function(f"{kernel}?.status === 'idle'")
    tab.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
    return tab


def test_upload_form_in_jupyterlab(browser, lab, tmp_path):
    wanted = ["import netlearn_lite", "viz.upload()"]
    tab = run_cells(browser, lab, tmp_path, "13-your-own-data.ipynb", wanted)
    (file := tmp_path / "mine.csv").write_text("who;passed\n<b>$a$;yes\n<b>$a$;yes\nb;no\n")
    with tab.expect_file_chooser() as chooser:
        tab.get_by_role("button", name="Choose a file").click()
    chooser.value.set_files(file)
    expect(tab.locator(".widget-html")).to_contain_text("3 rows", timeout=60_000)
    tab.get_by_label("Columns of objects").select_option("who")
    tab.get_by_role("button", name="Report", exact=True).click()
    expect(tab.locator(".nl-report")).to_contain_text("passed was 0.50", timeout=60_000)
    expect(tab.locator(".nl-report")).to_contain_text("who <b>$a$")


def test_explorer_and_theorem_in_jupyterlab(browser, lab, tmp_path):
    wanted = ["import netlearn_lite", "def usual_interval", "@viz.explorer", "{prf:proposition}"]
    tab = run_cells(browser, lab, tmp_path, "02-networked-examples.ipynb", wanted)
    picture = tab.locator(".widget-html img")
    before = picture.get_attribute("src")
    tab.locator(".noUi-handle").first.press("ArrowLeft")
    expect(picture).not_to_have_attribute("src", before, timeout=60_000)

    theorem = tab.locator(".jp-MarkdownCell .myst").first
    expect(theorem).to_contain_text("Variance with additive effects")
    expect(theorem).not_to_contain_text(":::")
    expect(theorem.locator(".katex").first).to_be_visible()
