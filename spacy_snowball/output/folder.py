"""Replace the outputs in a folder, without losing the earlier ones to a failure or touching the user's own files."""

import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock

from ..corpus.files import MANIFEST, is_cache
from ..errors import SnowballError

MODEL = "model"
ANSWERS = "answers.csv"  # from `review`
SAMPLE = "sample.csv"  # from `evaluate`, kept apart so that the measure never teaches the learner
_SCRATCH_PREFIX = ".snowball_unfinished_"


def check_output(output: Path, *, writes_model: bool = True) -> None:
    """Refuse, before the long work, a folder that cannot be written or in which something would be lost."""
    nearest = next(path for path in (output, *output.absolute().parents) if os.path.lexists(path))
    if not nearest.is_dir():
        raise SnowballError(f"The output must be a folder, but {nearest} is a file. Choose another --output.")
    if not os.access(nearest, os.R_OK | os.W_OK | os.X_OK):
        raise SnowballError(f"You may not write to {nearest}. Choose another --output.")
    if (output / MANIFEST).exists():
        _protect(output, [MODEL] if writes_model else [])
    elif output.exists() and (others := sorted(path.name for path in output.iterdir() if _is_foreign(path))):
        raise SnowballError(
            f"{output} holds files that spacy-snowball did not write, such as {others[0]!r}. "
            "Choose a new or empty folder as --output."
        )


def claim(output: Path) -> None:
    """Mark a folder as ours before writing folders in it, so that it is not refused after a run that was killed."""
    output.mkdir(parents=True, exist_ok=True)
    (output / MANIFEST).touch()


def locked(output: Path, name: str) -> FileLock:
    """Return a lock on something in a folder, for all threads and processes. It makes the folder if need be."""
    return FileLock(output / f".snowball_{name}.lock")


@contextmanager
def replacing(output: Path) -> Iterator[Path]:
    """Yield an empty folder to write in. If all goes well, its contents replace the earlier outputs in `output`."""
    try:
        output.mkdir(parents=True, exist_ok=True)
        # Inside the output, the scratch folder is on the same disk, so moving is renaming.
        with locked(output, "outputs"), TemporaryDirectory(dir=output, prefix=_SCRATCH_PREFIX) as scratch:
            for leftover in set(output.glob(f"{_SCRATCH_PREFIX}*")) - {output / Path(scratch).name}:  # of killed runs
                shutil.rmtree(leftover, ignore_errors=True)
            new, old = Path(scratch, "new"), Path(scratch, "old")
            new.mkdir()
            old.mkdir()
            yield new
            _protect(output, [path.name for path in new.iterdir()])
            _swap(output, new, old)
    except OSError as error:
        raise SnowballError(
            f"Could not write to {output}: {error}. Any earlier output is as it was. "
            "Free some space, close the files if they are open in another program, or choose another --output."
        ) from error


def destination(scratch: Path) -> Path:
    """Return the folder whose outputs a folder from `replacing` is to replace."""
    return scratch.parents[1]


def _swap(output: Path, new: Path, old: Path) -> None:
    names = sorted(path.name for path in new.iterdir())
    (new / MANIFEST).write_text("".join(f"{name}\n" for name in names), encoding="utf8")
    moves = [(output / name, old / name) for name in sorted(_written(output) - set(names))]
    for name in (MANIFEST, *names):
        moves += [(output / name, old / name), (new / name, output / name)]
    with ExitStack() as rollback:
        for source, target in moves:
            if os.path.lexists(source):
                source.rename(target)
                rollback.callback(target.rename, source)
        rollback.pop_all()


def _written(output: Path) -> set[str]:
    """Return the outputs of the last run that are still there."""
    manifest = output / MANIFEST
    listed = manifest.read_text(encoding="utf8").splitlines() if manifest.exists() else ()
    return {path.name for path in output.iterdir() if path.name in listed}


def _protect(output: Path, names: Collection[str]) -> None:
    """Refuse to write these names over the user's own, or to leave a learned model without its table."""
    theirs = [name for name in sorted(set(names) - _written(output)) if os.path.lexists(output / name)]
    if theirs and (output / MANIFEST).exists():
        raise SnowballError(
            f"{output / theirs[0]} was not written by spacy-snowball, and would be replaced. "
            "Move it away, or choose another --output."
        )
    if MODEL not in names and MODEL in _written(output):
        raise SnowballError(
            f"{output} holds a learned model and its table, which this command would replace. Choose another --output."
        )


def _is_foreign(path: Path) -> bool:
    return not (path.name.startswith(".") or path.name in (ANSWERS, SAMPLE) or is_cache(path))
