"""Build the site: run the notebooks whose results may have changed, then Jupyter Book."""

import hashlib
import importlib.metadata
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from jupyter_cache import get_cache
from jupyter_cache.base import CacheBundleIn

from .notebooks import BUILD, NOTEBOOKS, ROOT, SITE, execute_all, read

CACHE = BUILD / ".jupyter_cache"


def fingerprint(library: Path) -> str:
    """Digest all that a notebook's results depend on, apart from its own code."""
    digest = hashlib.sha256(sys.version.encode())
    for file in sorted(library.rglob("*.py")):
        digest.update(file.relative_to(library).as_posix().encode() + file.read_bytes())
    for package in sorted({f"{d.name} {d.version}" for d in importlib.metadata.distributions()}):
        digest.update(package.encode())
    return digest.hexdigest()


def fill_cache(notebooks: Sequence[Path], library: Path, folder: Path) -> None:
    """Run each notebook that the cache lacks.

    The cache knows a notebook by its code alone, so it is emptied when anything else changes.
    """
    stamp, current = folder / "fingerprint", fingerprint(library)
    if folder.exists() and not (stamp.exists() and stamp.read_text() == current):
        shutil.rmtree(folder)
    cache = get_cache(folder)

    def is_cached(path: Path) -> bool:
        try:
            return bool(cache.match_cache_notebook(read(path)))
        except KeyError:
            return False

    try:
        missing = [path for path in notebooks if not is_cached(path)]
        stamp.write_text(current)
        for path, notebook in execute_all(missing, static=True):
            bundle = CacheBundleIn(notebook, str(path))
            cache.cache_notebook_bundle(bundle, check_validity=False, overwrite=True)
    finally:
        cache.db.dispose()  # Windows cannot delete an open database.


def main() -> None:
    shutil.rmtree(SITE, ignore_errors=True)  # A failed build must not leave old pages behind.
    fill_cache(NOTEBOOKS, ROOT / "netlearn_lite", CACHE)
    # Without --all, a second build would pass over the warnings of the first.
    options = ["build", str(ROOT), "--all", "-W", "--keep-going", "-q"]
    command = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()", *options]
    if subprocess.run(command, env=os.environ | {"NETLEARN_STATIC": "1"}).returncode:
        sys.exit("The site did not build: see the warnings above.")


if __name__ == "__main__":
    main()
