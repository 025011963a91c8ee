"""Write what a study has learned: the table, the pipeline and the record of the run."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..bootstrap.model import Model
from ..bootstrap.training import Trained
from ..components.packaging import Part, save_pipeline
from ..compute.pipelines import Pipeline
from ..learners.weighted import PathScorer
from ..results.folder import MODEL, replacing
from ..results.outcome import Outcome
from ..results.outputs import write_outcome
from .models import SavedModel
from .runs import save_run
from .study import Study

FACTORY = "snowball_relations"
# A component's config, and its model.
Relation = tuple[Mapping[str, Any], Model]


def save(study: Study, trained: Trained, output: Path) -> Outcome:
    """Replace a run's outputs, all or none."""
    outcome, request = study.outcome(trained), study.request
    config = {"label": request.label, "min_confidence": request.min_confidence}
    with replacing(output) as folder:
        write_outcome(folder, outcome, study.schema, request.relationships)
        _save_model(study, {FACTORY: (config, trained.judgement.model)}, folder / MODEL)
        save_run(folder, study)
    return outcome


def component_name(relation: str) -> str:
    """Return what a relation is called in a joint model."""
    return f"snowball_{relation}"


def save_joint_model(study: Study, parent: Path) -> None:
    """Put the relations of one run, each of which has its own folder, into one pipeline."""
    relations = {}
    for name in study.request.siblings:
        saved = SavedModel(parent / name)
        config = {setting: saved.configs[FACTORY][setting] for setting in ("label", "min_confidence")}
        relations[component_name(name)] = config, saved.relations()[FACTORY]
    with replacing(parent) as folder:
        _save_model(study, relations, folder / MODEL)


def _save_model(study: Study, relations: Mapping[str, Relation], path: Path) -> None:
    """Of a stock pipeline, keep only what is of use: its recogniser is of none if the user marked the entities."""
    collection, base = study.collection, study.collection.tagging.pipeline
    models = [model for _, model in relations.values()]
    uses_entities = any(model.sources.entities for model in models)
    uses_parser = any(PathScorer.name in model.scorers or model.sources.noun_phrases for model in models)
    is_marked = all(shard.with_spans == shard.documents for shard in collection.corpus.shards)
    unused = ["ner"] if base.is_stock and (is_marked or not uses_entities) else []
    if unused and not uses_parser:
        base = Pipeline.find(f"blank:{base.language}")

    parts = {name: Part(FACTORY, *relation) for name, relation in relations.items()}
    if not collection.as_given:
        names = Part("snowball_names", {"language_additions": collection.lexicon.additions})
        parts = {names.factory: names} | parts
    labels = ", ".join(config["label"] for config, _ in relations.values())
    caveat = f" It needs your own recogniser, for {study.schema}." if is_marked and uses_entities else ""
    save_pipeline(path, base, parts, name=labels, description=f"Finds {labels}.{caveat}", without=unused)
