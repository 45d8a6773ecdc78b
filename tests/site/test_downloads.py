"""What a visitor or a student takes away works with nothing else at hand."""

import os
import re
import shutil
import subprocess
import sys
import tarfile
import zipfile

import pytest
from bs4 import BeautifulSoup

from tools.downloads import SOURCE, WHEEL, how_to_install
from tools.notebooks import read, tags

# What Colab has before the first cell runs, from github.com/googlecolab/backend-info. A package
# that is already loaded cannot be upgraded without a restart.
COLAB = "ipython==7.34.0 ipykernel==6.17.1 ipywidgets==7.7.1 matplotlib==3.10.0 numpy==2.1.3 "
COLAB += "pandas==2.2.3 pillow==11.3.0 scipy==1.16.3 scikit-learn==1.6.1 nbclient==0.10.4"
RUN = "import nbclient, nbformat, sys; nbclient.execute(nbformat.read(sys.argv[1], 4))"


def test_front_page_links_the_wheel_and_the_source(site):
    page = BeautifulSoup((site / "book/index.html").read_text(encoding="utf-8"), "html.parser")
    links = {link["href"] for link in page.select("#running-the-book a")}
    assert {f"../downloads/{name}" for name in (WHEEL, SOURCE)} <= links
    with tarfile.open(site / "downloads" / SOURCE) as source:
        names = {name.partition("/")[2] for name in source.getnames()}
    assert {"tasks.py", "constraints.txt", "_toc.yml", "book/index.ipynb"} <= names
    assert not any(name.startswith(("_build", ".venv")) for name in names)
    assert "[notebooks]" in page.select_one("#running-the-book").get_text()
    with zipfile.ZipFile(site / "downloads" / WHEEL) as wheel:
        assert "netlearn_lite/exercises/flights.csv.gz" in wheel.namelist()


def test_a_published_notebook_names_its_own_site():
    assert f"@ https://example.org/b/downloads/{WHEEL}" in how_to_install("https://example.org/b/")


@pytest.mark.skipif(not os.environ.get("CI"), reason="It installs packages. Set CI=true to run it.")
def test_downloaded_notebook_runs_in_a_fresh_environment_like_colabs(site, tmp_path):
    notebook = shutil.copy(site / "_sources/book/02-networked-examples.ipynb", tmp_path)
    shutil.copy(site / "downloads" / WHEEL, tmp_path)
    note = next(cell.source for cell in read(notebook).cells if "how-to-run" in tags(cell))
    wanted = re.search(r'%pip install "(.*?)"', note)[1]
    wanted = re.sub(r"(.*)(\[.*\]) @ .*", rf"./{WHEEL}\2", wanted)  # The site is not yet published.
    folder = tmp_path / "fresh" / ("Scripts" if os.name == "nt" else "bin")
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    env |= {"PATH": f"{folder}{os.pathsep}{env['PATH']}", "JUPYTER_PREFER_ENV_PATH": "1"}
    install = [sys.executable, "-m", "uv", "pip", "install", "--quiet", "--python", "fresh"]
    for command in [
        [sys.executable, "-m", "venv", "--without-pip", "fresh"],
        [*install, wanted, *COLAB.split()],
        [folder / "python", "-c", RUN, notebook],
    ]:
        subprocess.run(command, cwd=tmp_path, env=env, check=True)
