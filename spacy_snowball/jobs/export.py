"""`export`: hand a run's accepted mentions, with hard negatives, to a supervised model."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import spacy
from spacy.language import Language
from spacy.tokens import DocBin

from ..components.records import Relation, set_relations
from ..errors import SnowballError
from ..results.evidence import write_jsonl
from ..results.negatives import training_sentences
from ..results.training import TrainingSentence, prodigy_task, tokenize
from .runs import reopened

FORMATS = {".spacy": "docbin", ".jsonl": "prodigy"}


def export_training_data(
    folder: Path,
    output: Path,
    file_format: str | None = None,
    *,
    overwrite: bool = False,
    cache: Path | None = None,
    jobs: int | None = None,
) -> list[TrainingSentence]:
    """Write one example for each distinct sentence, and return them. The format defaults to the suffix's."""
    file_format = file_format or FORMATS.get(output.suffix.lower())
    if file_format not in FORMATS.values():
        raise SnowballError("Give --format docbin or prodigy, or an --output that ends in .spacy or .jsonl.")
    if output.is_dir():
        raise SnowballError(f"{output} is a folder. Name a file as --output, such as {output / 'train.spacy'}.")
    if output.exists() and not overwrite:
        raise SnowballError(f"{output} exists. Choose another --output, or pass --overwrite.")
    with reopened(folder, cache=cache, jobs=jobs) as study:
        sentences = training_sentences(study.train(), study.request.min_confidence)
    nlp, label = spacy.blank(study.collection.lexicon.language), study.request.label

    output.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=output.parent, prefix=".snowball_unfinished_") as scratch:
        path = Path(scratch, output.name)
        if file_format == "docbin":
            _write_docbin(path, sentences, label, nlp)
        else:
            write_jsonl(path, (prodigy_task(sentence, label, nlp) for sentence in sentences))
        path.replace(output)
    return sentences


def _write_docbin(path: Path, sentences: Sequence[TrainingSentence], label: str, nlp: Language) -> None:
    docs = DocBin(attrs=("ORTH", "SENT_START", "ENT_IOB", "ENT_TYPE"), store_user_data=True)
    for sentence in sentences:
        doc, spans = tokenize(sentence, nlp)
        doc.user_data.update(doc_id=sentence.doc_id, sentence_start=sentence.start)
        relations = [
            Relation(args=tuple(spans[one] for one in arguments), label=label, confidence=confidence, accepted=accepted)
            for accepted, tuples in ((True, sentence.accepted), (False, sentence.rejected))
            for arguments, confidence in tuples.items()
        ]
        set_relations(doc, relations)
        docs.add(doc)
    docs.to_disk(path)
