"""`roles learn`, and what `extract`, `evaluate` and `review` do with a role model."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

from ..compute.pipelines import Pipeline
from ..corpus.document import Document
from ..corpus.notes import logger
from ..corpus.reading import read_corpus
from ..errors import SnowballError, checked_confidence
from ..results.answers import ANSWERS, Answers
from ..results.folder import MODEL, check_output, replacing
from ..results.outcome import Outcome
from ..roles.classes import Classes
from ..roles.expansion import ADDED_PATTERNS, Expansion
from ..roles.learning import Learned, check_marks, learn_roles
from ..roles.marks import Mark, read_gold, read_marked
from ..roles.model import RoleModel
from ..roles.outputs import FILLS, outcome_of, read_fills, read_roles, write_fills, write_patterns
from ..roles.parsing import SHARD_CHARACTERS, parse_corpus
from ..roles.phrases import Parsed
from ..roles.ranking import NO, YES
from ..roles.review import Question, questions
from ..roles.scoring import Score, score_fills
from .models import components, model_folder
from .resources import Resources

RUN = "roles.json"
FACTORY = "snowball_roles"
WORDS_SHOWN = 20


@dataclass(frozen=True, kw_only=True)
class RolesRequest:
    """What the user asked `roles learn` for. It is kept in the output, so that `review` can take up the run."""

    corpus: Sequence[str]
    classes: Classes
    irrelevant: Sequence[str] = ()
    keys: bool = False
    expand: Sequence[str] = ()
    added_patterns: int = ADDED_PATTERNS
    min_confidence: float | None = None
    text_field: str | None = None

    def __post_init__(self) -> None:
        checked_confidence(self.min_confidence)


class RolesRun:
    """A parsed corpus, and the answers in its output folder."""

    def __init__(self, request: RolesRequest, output: Path, resources: Resources) -> None:
        check_output(output)
        self.request, self.output, self.resources = request, output, resources
        self.answers = Answers(output / ANSWERS)
        self._verdicts()  # A mistake in them is better reported before the parse.
        self._pipeline = resources.pipeline()
        marked = list(read_marked(request.corpus, request.irrelevant, keys=request.keys, text_field=request.text_field))
        self._marks: list[Mark] = [mark for _, mark in marked]
        check_marks(self._marks, request.classes, keys=request.keys)
        unmarked = list(read_corpus(request.expand, text_field=request.text_field)) if request.expand else []
        self._documents = list(parse((document for document, _ in marked), self._pipeline, resources))
        more = [parsed for _, parsed in parse(unmarked, self._pipeline, resources)]
        self._expansion = Expansion(more, request.added_patterns) if more else None

    @classmethod
    def resume(cls, folder: Path, cache: Path | None = None, jobs: int | None = None) -> Self:
        """Take up the run that wrote a folder. Its corpus is read again, and its parse comes from the cache."""
        try:
            saved = json.loads((folder / RUN).read_bytes())
            request = RolesRequest(**saved["request"] | {"classes": Classes(**saved["request"]["classes"])})
            resources = Resources(model=saved["model"], cache=cache or saved["cache"], jobs=jobs)
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise SnowballError(f"Cannot read {folder / RUN} ({error}). Name the output of `roles learn`.") from error
        if "-" in (*request.corpus, *request.irrelevant, *request.expand):
            raise SnowballError("This run read standard input, which cannot be read again. Learn from a file.")
        return cls(request, folder, resources)

    def learn(self) -> Learned:
        documents = [parsed for _, parsed in self._documents]
        classes = self.request.classes
        return learn_roles(documents, self._marks, classes, verdicts=self._verdicts(), expansion=self._expansion)

    def questions(self) -> list[Question]:
        return questions(self.learn(), self._documents, self._verdicts())

    def save(self) -> Outcome:
        """Learn, honouring every answer so far, and replace the outputs."""
        learned = self.learn()
        outcome = outcome_of(learned.model, self._documents, self.request.min_confidence, self._notes(learned))
        with replacing(self.output) as folder:
            write_fills(folder, outcome, learned.model.patterns)
            write_patterns(folder, learned.patterns)
            self._save_pipeline(learned.model, folder / MODEL)
            self._save_request(folder / RUN)
        return outcome

    def _verdicts(self) -> dict[str, str]:
        verdicts = {text: verdict for (text,), verdict in self.answers.verdicts("pattern").items()}
        if strays := set(verdicts.values()) - {YES, NO, *self.request.classes.roles}:
            raise SnowballError(
                f"{self.answers.path} gives a pattern the verdict {min(strays)!r}. "
                f"Make it yes, no or one of the roles {list(self.request.classes.roles)}."
            )
        return verdicts

    def _notes(self, learned: Learned) -> dict[str, str]:
        relevant = sum(mark.relevant for mark in self._marks)
        lexicon = learned.model.lexicon
        sources = Counter(pattern.source for pattern in learned.patterns)
        notes = {
            "Corpus": f"{len(self._marks):,} documents, {relevant:,} of them relevant",
            "Patterns": ", ".join(f"{count:,} by {source}" for source, count in sources.most_common()),
        }
        for role in self.request.classes.roles:
            # The forms of a word share one row, so keep one of them. An entity type is upper case.
            rows = {tuple(lexicon.memberships[word]): word for word in lexicon.members(role)}
            grown = [word for row, word in rows.items() if max(row) < 1 or word.isupper()]
            notes[f"Like {role}"] = ", ".join(grown[:WORDS_SHOWN])
        return notes

    def _save_pipeline(self, model: RoleModel, path: Path) -> None:
        from ..components.packaging import save_pipeline

        nlp = self._pipeline.fresh()
        if FACTORY in nlp.component_names:
            nlp.remove_pipe(FACTORY)
        component: Any = nlp.add_pipe(FACTORY, config={"min_confidence": self.request.min_confidence})
        component.learned = model
        if self._pipeline.is_stock:
            nlp.meta["snowball"] = {"name": self._pipeline.name, "fingerprint": self._pipeline.fingerprint}
        save_pipeline(nlp, path, "_".join(model.patterns), f"Fills the roles {', '.join(model.patterns)}.")

    def _save_request(self, path: Path) -> None:
        request, model = asdict(self.request), self.resources.model
        for name in ("corpus", "irrelevant", "expand"):
            request[name] = [source if source == "-" else _absolute(source) for source in request[name]]
        model = _absolute(model) if Path(model).is_dir() else model
        path.write_text(json.dumps({"request": request, "model": model, "cache": _absolute(self.resources.cache)}))


def parse(documents: Iterable[Document], pipeline: Pipeline, resources: Resources) -> Iterator[tuple[Document, Parsed]]:
    """Only ids and texts go into the cache, so new marks or keys cost no new parse."""
    with resources.corpus((Document(one.id, one.text) for one in documents), SHARD_CHARACTERS) as corpus:
        yield from parse_corpus(corpus, pipeline)


def is_roles_model(model: str | Path) -> bool:
    return any(config.get("factory") == FACTORY for config in components(model_folder(model)).values())


def is_roles_folder(folder: Path) -> bool:
    return (folder / FILLS).is_file()


def extract_roles(
    model: str | Path,
    corpus: Sequence[str],
    output: Path,
    resources: Resources,
    *,
    min_confidence: float | None = None,
    text_field: str | None = None,
) -> Outcome:
    """Write the fills of another corpus. It is read a shard at a time."""
    from ..components.stored import STATE_FILE, decode

    check_output(output, writes_model=False)
    folder = model_folder(model)
    name, config = next(item for item in components(folder).items() if item[1].get("factory") == FACTORY)
    least = checked_confidence(config["min_confidence"] if min_confidence is None else min_confidence)
    try:
        learned = RoleModel.from_data(decode((folder / name / STATE_FILE).read_bytes(), folder / name))
    except (LookupError, TypeError) as error:
        raise SnowballError(f"{folder / name} is damaged or has learned nothing. Learn the model again.") from error
    documents = parse(read_corpus(corpus, text_field=text_field), _pipeline_of(folder, resources.gpu_id), resources)
    outcome = outcome_of(learned, documents, least, {})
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


def _pipeline_of(folder: Path, gpu_id: int) -> Pipeline:
    """Prefer the pipeline that the model was built on, if it is installed: its parse may be in the cache."""
    built_on = json.loads((folder / "meta.json").read_bytes()).get("snowball", {})
    with suppress(KeyError, SnowballError):
        if (base := Pipeline.find(built_on["name"], gpu_id)).fingerprint == built_on["fingerprint"]:
            return base
    return Pipeline.find(str(folder), gpu_id)


def _absolute(path: str | Path) -> str:
    return str(Path(path).expanduser().absolute())
