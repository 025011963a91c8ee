"""`roles learn`, and its review."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from ..components.packaging import Part, save_pipeline
from ..corpus.reading import read_corpus
from ..errors import SnowballError, checked_confidence
from ..results.answers import ANSWERS, Answers
from ..results.folder import MODEL, check_output, replacing
from ..results.outcome import Outcome
from ..roles.classes import Classes
from ..roles.expansion import ADDED_PATTERNS, Expansion
from ..roles.learning import Learned, check_marks, learn_roles
from ..roles.marks import Mark, read_marked
from ..roles.model import RoleModel
from ..roles.outputs import outcome_of, write_fills, write_patterns
from ..roles.ranking import NO, YES
from ..roles.review import Question, questions
from .fills import FACTORY, parse
from .resources import Resources
from .runs import absolute, read_record, recorded_resources, write_record

RUN = "roles.json"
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
        with read_record(folder / RUN) as data:
            request = RolesRequest(**data["request"] | {"classes": Classes(**data["request"]["classes"])})
            resources = recorded_resources(data, cache, jobs)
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
            self._save_model(learned.model, folder / MODEL)
            sources = {name: absolute(getattr(self.request, name)) for name in ("corpus", "irrelevant", "expand")}
            write_record(folder / RUN, self.resources, request=asdict(self.request) | sources)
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

    def _save_model(self, model: RoleModel, path: Path) -> None:
        part, roles = Part(FACTORY, {"min_confidence": self.request.min_confidence}, model), ", ".join(model.patterns)
        save_pipeline(path, self._pipeline, {FACTORY: part}, name=roles, description=f"Fills the roles {roles}.")
