"""`roles learn`: from marked texts and example words to fills, patterns and a pipeline."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Self

from ..config import Resources, RolesOptions
from ..corpus.memory import files_of
from ..corpus.reading import read_corpus
from ..errors import SnowballError
from ..execution.pipelines import Pipeline
from ..execution.workers import one_blas_thread
from ..output.answers import NO, YES, Answer
from ..output.folder import MODEL, check_output
from ..output.outcome import Outcome
from ..pipeline.saved import ROLES_FACTORY, SavedComponent, assemble, save_pipeline
from ..roles.fills import fill_roles, write_fills, write_patterns
from ..roles.inputs import Classes, read_marked
from ..roles.learning import RoleFit, check_marks, learn_roles
from ..roles.parsing import parse_corpus
from ..roles.ranking import Expansion
from .base import Run
from .record import Provenance, read_again, read_record

WORDS_SHOWN = 20


class RolesConfig(RolesOptions):
    """All that decides the fills. `roles.json` holds it."""

    corpus: Sequence[str]
    classes: Classes


class RolesRun(Run[RolesConfig, RoleFit]):
    record = "roles.json"

    def __init__(
        self, config: RolesConfig, folder: Path, resources: Resources, provenance: Provenance | None = None
    ) -> None:
        check_output(folder)
        super().__init__(folder, resources, provenance or Provenance())
        self.config = config
        self._verdicts(list(self.answers))  # A mistake in them is better reported before the parse.
        self._pipeline = Pipeline.find(resources.model, resources.gpu_id)
        marked = list(read_marked(config.corpus, config.irrelevant, keys=config.keys, text_field=config.text_field))
        self._marks = [mark for _, mark in marked]
        check_marks(self._marks, config.classes, keys=config.keys)
        unmarked = list(read_corpus(config.expand, text_field=config.text_field)) if config.expand else []
        watched, files = self.provenance.watch(one for one, _ in marked), files_of([*config.corpus, *config.irrelevant])
        self.documents = list(parse_corpus(watched, self._pipeline, resources, files))
        more = [parsed for _, parsed in parse_corpus(unmarked, self._pipeline, resources, files_of(config.expand))]
        self._expansion = Expansion(more, config.added_patterns) if more else None

    @classmethod
    def reopened(cls, folder: Path, cache: str | Path | None = None, jobs: int | None = None) -> Self:
        """Take up the run that wrote a folder. Its corpus is read again, and its parse comes from the cache."""
        config, resources, provenance, _ = read_record(folder / cls.record, RolesConfig, cache, jobs)
        read_again([*config.corpus, *config.irrelevant, *config.expand])
        return cls(config, folder, resources, provenance)

    def fit(self, answers: Sequence[Answer]) -> RoleFit:
        documents, verdicts = [parsed for _, parsed in self.documents], self._verdicts(answers)
        with one_blas_thread():
            return learn_roles(
                documents, self._marks, self.config.classes, verdicts=verdicts, expansion=self._expansion
            )

    def outcome(self, fitted: RoleFit) -> Outcome:
        least, roles = self.config.min_confidence, ", ".join(fitted.model.patterns)
        result = fill_roles(fitted.model, self.documents, least, self._notes(fitted))
        parts = {ROLES_FACTORY: SavedComponent(ROLES_FACTORY, {"min_confidence": least}, fitted.model)}
        load = partial(assemble, self._pipeline, parts, name=roles, description=f"Fills the roles {roles}.")

        def write(folder: Path) -> None:
            write_fills(folder, result, fitted.model.patterns)
            write_patterns(folder, fitted.patterns)
            save_pipeline(load(), folder / MODEL, self._pipeline)
            self._write_record(folder)

        return Outcome.of(result, write, load)

    def _verdicts(self, answers: Sequence[Answer]) -> dict[str, str]:
        verdicts = {answer.subject[0]: answer.verdict for answer in answers if answer.kind == "pattern"}
        if strays := set(verdicts.values()) - {YES, NO, *self.config.classes.roles}:
            raise SnowballError(
                f"{self.answers.path} gives a pattern the verdict {min(strays)!r}. "
                f"Make it yes, no or one of the roles {list(self.config.classes.roles)}."
            )
        return verdicts

    def _notes(self, fitted: RoleFit) -> dict[str, str]:
        relevant = sum(mark.relevant for mark in self._marks)
        lexicon = fitted.model.lexicon
        sources = Counter(pattern.source for pattern in fitted.patterns)
        notes = {
            "Corpus": f"{len(self._marks):,} documents, {relevant:,} of them relevant",
            "Patterns": ", ".join(f"{count:,} by {source}" for source, count in sources.most_common()),
        }
        for role in self.config.classes.roles:
            # The forms of a word share one row, so keep one of them. An entity type is upper case.
            rows = {tuple(lexicon.memberships[word]): word for word in lexicon.members(role)}
            grown = [word for row, word in rows.items() if max(row) < 1 or word.isupper()]
            notes[f"Like {role}"] = ", ".join(grown[:WORDS_SHOWN])
        return notes
