"""What `extract` and `evaluate` do with a role model."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from ..compute.pipelines import Pipeline
from ..corpus.document import Document
from ..corpus.notes import logger
from ..errors import SnowballError, checked_confidence
from ..results.folder import replacing
from ..results.outcome import Outcome
from ..roles.marks import read_gold
from ..roles.model import RoleModel
from ..roles.outputs import FILLS, outcome_of, read_fills, read_roles, write_fills
from ..roles.parsing import SHARD_CHARACTERS, parse_corpus
from ..roles.phrases import Parsed
from ..roles.scoring import Score, score_fills
from .models import SavedModel
from .resources import Resources

FACTORY = "snowball_roles"


def parse(documents: Iterable[Document], pipeline: Pipeline, resources: Resources) -> Iterator[tuple[Document, Parsed]]:
    """Only ids and texts go into the cache, so new marks or keys cost no new parse."""
    with resources.corpus((Document(one.id, one.text) for one in documents), SHARD_CHARACTERS) as corpus:
        yield from parse_corpus(corpus, pipeline)


def is_roles_folder(folder: Path) -> bool:
    return (folder / FILLS).is_file()


def extract_roles(
    saved: SavedModel, documents: Iterable[Document], output: Path, resources: Resources, min_confidence: float | None
) -> Outcome:
    """Write the fills of another corpus. It is read a shard at a time."""
    name, learned = next(iter(saved.learned([FACTORY], RoleModel).items()))
    least = checked_confidence(saved.configs[name]["min_confidence"] if min_confidence is None else min_confidence)
    outcome = outcome_of(learned, parse(documents, saved.pipeline(resources.gpu_id), resources), least, {})
    with replacing(output) as scratch:
        write_fills(scratch, outcome, learned.patterns)
    return outcome


def evaluate_roles(folder: Path, gold_path: Path) -> Mapping[str, Score]:
    """Score the folder's fills by head noun, on the documents that the gold has keys for."""
    fills, (gold, optional) = read_fills(folder), read_gold(gold_path)
    filled = {doc_id for doc_id, _, _ in fills}
    if filled and filled.isdisjoint(gold):
        raise SnowballError(
            f"No document of {folder / FILLS}, such as {min(filled)!r}, is in {gold_path}, which has {min(gold)!r}. "
            "Run `extract` on the gold's documents first, and give them an `id`."
        )
    if unjudged := filled - gold.keys():
        logger.warning(f"{len(unjudged):,} documents with fills are not in the gold, such as {min(unjudged)!r}.")
    roles = read_roles(folder)
    if strays := set(roles) - {role for keys in gold.values() for role in keys}:
        raise SnowballError(f"{gold_path} has no keys for the role {min(strays)!r}. Name its roles as the classes do.")
    return score_fills(fills, gold, optional, roles)
