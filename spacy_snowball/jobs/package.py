"""`package`: make a wheel of a learned pipeline."""

import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from ..components.packaging import package_name
from ..errors import SnowballError
from ..results.folder import check_output, replacing
from .models import SavedModel

_VERSION = re.compile(r"\d+(\.\d+)*((a|b|rc|\.post|\.dev)\d+)*")


def build_package(model: str | Path, output: Path, name: str | None = None, version: str | None = None) -> Path:
    """Run `spacy package`, and return the wheel. It is built with the installed tools, so no network is needed."""
    check_output(output, writes_model=False)
    if name and not package_name(name).isidentifier():
        raise SnowballError(f"--name must start with a letter, but is {name!r}.")
    if version and not _VERSION.fullmatch(version):
        raise SnowballError(f"--version must be like 1.2.0 or 1.2.0rc1, but is {version!r}.")
    source = SavedModel(model).folder.absolute()
    options = [*(("--name", package_name(name)) if name else ()), *(("--version", version) if version else ())]
    with TemporaryDirectory() as scratch, replacing(output) as folder:
        _run("spacy", "package", str(source), scratch, "--build", "none", *options)
        _run("build", "--wheel", "--no-isolation", "--outdir", str(folder), str(next(Path(scratch).iterdir())))
        wheel = next(folder.glob("*.whl")).name
    return output / wheel


def _run(*module_and_arguments: str) -> None:
    done = subprocess.run([sys.executable, "-m", *module_and_arguments], capture_output=True, text=True, check=False)
    if done.returncode:
        last_lines = "\n".join((done.stdout + done.stderr).strip().splitlines()[-5:])
        raise SnowballError(f"`{' '.join(module_and_arguments[:2])}` failed:\n{last_lines}")
