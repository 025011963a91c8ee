"""Write what was learned: the table and its companions, and the pipeline."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..bootstrap.model import Model
from ..bootstrap.training import Trained
from ..compute.pipelines import Pipeline
from ..learners.weighted import PathScorer
from ..results.evidence import EVIDENCE, write_evidence
from ..results.folder import MODEL, replacing
from ..results.outcome import Outcome
from ..results.peers import write_relationships
from ..results.report import write_report
from ..results.table import TABLE, write_table
from .models import read_relations
from .study import Study


def write_outcome(folder: Path, outcome: Outcome, model: Model, relationships: bool) -> None:
    write_table(folder / TABLE, outcome)
    write_evidence(folder / EVIDENCE, outcome)
    write_report(folder / "report.html", outcome)
    if relationships:
        write_relationships(folder / "relationships.jsonl", outcome, [labels[0] for labels in model.schema.types])


def save(study: Study, trained: Trained, output: Path) -> Outcome:
    """Replace a run's outputs, all or none."""
    outcome, model, request = study.outcome(trained), trained.judgement.model, study.request
    config = {"label": request.label, "min_confidence": request.min_confidence}
    with replacing(output) as folder:
        write_outcome(folder, outcome, model, request.relationships)
        _save_pipeline(study, {"snowball_relations": (config, model)}, folder / MODEL)
        study.saved().write(folder)
    return outcome


def save_joint_model(study: Study, parent: Path) -> None:
    """Put the relations of one run, each of which has its own folder, into one pipeline."""
    relations = {
        f"snowball_{name}": next(iter(read_relations(parent / name / MODEL).values()))
        for name in study.request.siblings
    }
    with replacing(parent) as folder:
        _save_pipeline(study, relations, folder / MODEL)


def _save_pipeline(study: Study, relations: Mapping[str, tuple[dict[str, Any], Model]], path: Path) -> None:
    from ..components.packaging import save_pipeline

    collection = study.collection
    pipeline = base = collection.tagging.pipeline
    has_own_spans = all(shard.with_spans == shard.documents for shard in collection.corpus.shards)
    needs_recogniser = not has_own_spans and any(model.sources.entities for _, model in relations.values())
    needs_parser = any(PathScorer.name in m.scorers or m.sources.noun_phrases for _, m in relations.values())
    if pipeline.is_stock and not (needs_recogniser or needs_parser):
        pipeline = Pipeline.find(f"blank:{pipeline.language}")
    nlp = pipeline.fresh()
    if pipeline.is_stock and not needs_recogniser:
        nlp.remove_pipe("ner")
    if not collection.as_given:
        nlp.add_pipe("snowball_names", config={"language_additions": collection.lexicon.additions})
    for name, (config, model) in relations.items():
        settings = {setting: config[setting] for setting in ("label", "min_confidence")}
        nlp.add_pipe("snowball_relations", name, config=settings).learned = model  # type: ignore[attr-defined]
    labels = [config["label"] for config, _ in relations.values()]
    description = f"Finds {', '.join(labels)}."
    if has_own_spans:
        description += f" It needs your own recogniser, for {study.schema}."
    nlp.meta["snowball"] = {"needs_recogniser": has_own_spans and base.is_stock}
    if base.is_stock:
        nlp.meta["snowball"] |= {"name": base.name, "fingerprint": base.fingerprint}
    save_pipeline(nlp, path, "_".join(labels), description)
