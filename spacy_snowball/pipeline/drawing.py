"""Draw a Doc's relations with displaCy."""

import re
from collections import defaultdict
from collections.abc import Sequence
from html import escape

from spacy import displacy
from spacy.tokens import Doc, Span
from spacy.util import filter_spans

from .records import Relation
from .records import relations as relations_of

# displaCy spaces words evenly, so the longest name or label sets the distance.
PIXELS_A_CHARACTER = 10


class Drawing(str):
    """HTML, which a notebook shows as a picture."""

    def _repr_html_(self) -> str:
        return str(self)


def render(doc: Doc) -> Drawing:
    """Return each sentence that has relations, with its arguments marked, and arrows from each head to the others."""
    by_sentence = defaultdict(list)
    for relation in relations_of(doc):
        by_sentence[_extent(relation.args)].append(relation)
    figures = [
        '<figure style="margin: 0; overflow-x: auto">'
        f"{_arrows(relations)}{_marked_text(doc[start:end], relations)}</figure>"
        for (start, end), relations in sorted(by_sentence.items())
    ]
    return Drawing("".join(figures) or "<p>No relations.</p>")


def _extent(args: Sequence[Span]) -> tuple[int, int]:
    doc = args[0].doc
    if not doc.has_annotation("SENT_START"):
        return 0, len(doc)
    return min(arg[0].sent.start for arg in args), max(arg[-1].sent.end for arg in args)


def _marked_text(sentence: Span, relations: Sequence[Relation]) -> str:
    offset = sentence.start_char
    # displaCy escapes the text, but neither labels nor tags.
    ents = [
        {"start": arg.start_char - offset, "end": arg.end_char - offset, "label": escape(arg.label_)}
        for arg in filter_spans(arg for relation in relations for arg in relation.args)
    ]
    text = re.sub(r"\s", " ", sentence.text)
    return displacy.render({"text": text, "ents": ents}, style="ent", manual=True, jupyter=False)


def _arrows(relations: Sequence[Relation]) -> str:
    names = {(arg.start, arg.end): " ".join(arg.text.split()) for relation in relations for arg in relation.args}
    position = {span: number for number, span in enumerate(sorted(names))}
    labels = defaultdict(list)
    for relation in relations:
        head, *others = (position[arg.start, arg.end] for arg in relation.args)
        for other in others:
            labels[head, other].append(f"{relation.label} {relation.confidence:.2f}")
    captions = {ends: ", ".join(texts) for ends, texts in labels.items()}
    parse = {
        "words": [{"text": names[span], "tag": ""} for span in position],
        "arcs": [
            {
                "start": min(ends),
                "end": max(ends),
                "label": escape(text),
                "dir": "right" if ends[0] < ends[1] else "left",
            }
            for ends, text in captions.items()
        ],
    }
    distance = PIXELS_A_CHARACTER * (3 + max(map(len, (*names.values(), *captions.values()))))
    options = {"compact": True, "distance": distance, "offset_x": distance // 2, "word_spacing": 25}
    return displacy.render(parse, style="dep", manual=True, jupyter=False, options=options)
