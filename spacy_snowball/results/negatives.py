"""Choose the sightings that are worth training on: the accepted ones, and rejected ones that are hard to tell apart."""

import numpy as np

from ..arrays import Bools, number_rows
from ..bootstrap.training import Trained
from ..candidates.keys import contradicted, outdone
from ..corpus.document import Entity
from ..mentions.table import FORM
from .tabulation import evidence_of
from .training import TrainingSentence


def training_sentences(trained: Trained, min_confidence: float | None) -> list[TrainingSentence]:
    """Return the sentences in the corpus's order. A reprint stands once."""
    sightings = trained.judgement.sightings
    accepted, rejected = _choose(trained, min_confidence)
    chosen = np.flatnonzero(accepted | rejected)
    sentences: dict[str, TrainingSentence] = {}
    for number, mention in zip(chosen.tolist(), evidence_of(trained.judgement, chosen), strict=True):
        text, offset = mention.sentence, mention.sentence_start
        sentence = sentences.setdefault(text, TrainingSentence(doc_id=mention.doc_id, start=offset, text=text))
        if (sentence.doc_id, sentence.start) == (mention.doc_id, offset):
            table = sightings.collection.tables[sightings.shard[number]]
            arguments = tuple(
                Entity(start - offset, end - offset, table.forms[form].label)
                for (start, end), form in zip(mention.spans, table.rows[sightings.mentions[number], FORM], strict=True)
            )
            (sentence.accepted if accepted[number] else sentence.rejected)[arguments] = mention.confidence
    return list(sentences.values())


def _choose(trained: Trained, min_confidence: float | None) -> tuple[Bools, Bools]:
    judgement, given = trained.judgement, trained.given
    sightings, key = judgement.sightings, judgement.model.key
    candidates = sightings.candidates
    fact, confidence = candidates.fact[sightings.candidate], judgement.verdict.candidates[sightings.candidate]
    denied = given.false[fact]
    accepted = judgement.accepted(min_confidence)
    in_table = np.bincount(fact[accepted], minlength=len(candidates.facts)) > 0

    # A weak mention of a true row, a vaguer place, or a firm statement that lost to a rival may well be right.
    may_be_true = in_table | outdone(candidates, key or 0, in_table)
    doubted = ~may_be_true[fact] & (confidence < judgement.model.combiner.min_confidence)
    sentence = number_rows(np.column_stack([sightings.shard, sightings.document, sightings.sentence]))[1]
    rejected = denied | (doubted & np.isin(sentence, sentence[accepted]))
    if key is not None:
        # These can be very many, so keep the most tempting, and no more than there are accepted ones.
        at_odds = np.flatnonzero(doubted & ~rejected & contradicted(candidates, key, in_table)[fact])
        rejected[at_odds[np.argsort(-confidence[at_odds], kind="stable")[: accepted.sum()]]] = True
    return accepted, rejected
