import spacy

from spacy_snowball.corpus.records import Entity
from spacy_snowball.runs.export import TrainingSentence, prodigy_task


def test_tokens_break_where_a_name_does_and_the_text_is_unchanged():
    firm, town = Entity(0, 10, "ORG"), Entity(14, 18, "GPE")
    sentence = TrainingSentence(doc_id="d", start=7, text="Norvane AS\n (#Oslo_HQ)  grew", accepted={(firm, town): 0.9})

    task = prodigy_task(sentence, "HQ", spacy.blank("en"))

    (relation,) = task["relations"]
    assert task["text"] == "".join(token["text"] + " " * token["ws"] for token in task["tokens"]) == sentence.text
    assert relation["head_span"] == {"start": 0, "end": 10, "token_start": 0, "token_end": 1, "label": "ORG"}
    assert [task["tokens"][relation[end]]["text"] for end in ("head", "child")] == ["AS", "Oslo"]
