"""The 17 pattern types of AutoSlog-TS (Riloff 1996), read off a dependency parse."""

from __future__ import annotations

import tomllib
from collections.abc import Iterator
from importlib.resources import files
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from spacy.tokens import Token


WORDS = tomllib.loads(files(__package__).joinpath("english.toml").read_text(encoding="utf-8"))
SUBJECTS = ("nsubj", "nsubjpass")
VERBS = ("VERB", "AUX")
NOUNS = ("NOUN", "PROPN")
NAME = "NAME"  # in place of an entity type, for a name that has none


class SyntacticPattern(NamedTuple):
    """A place in a sentence. Patterns that differ only in tense or voice have one `frame`."""

    kind: str
    text: str
    frame: str

    @property
    def trigger(self) -> str:
        """The lemma of the word that the pattern hangs on."""
        return self.frame.partition(" ")[0]


def patterns_of(noun: Token) -> list[SyntacticPattern]:
    """Return the patterns that extract the phrase whose head is `noun`."""
    found = [pattern for stand_in in _stand_ins(noun) for pattern in _governing(stand_in)]
    for name in [noun, *(child for child in noun.rights if child.dep_ == "appos")]:
        found += _modifying(name)
    return list(dict.fromkeys(found))


def _stand_ins(noun: Token) -> Iterator[Token]:
    """Yield the noun, and those whose place it shares by coordination, apposition or "some of"."""
    while True:
        yield noun
        if noun.dep_ in ("conj", "appos"):
            noun = noun.head
        elif noun.head.lower_ == WORDS["partitive_preposition"] and _is_quantity(noun.head.head):
            noun = noun.head.head
        else:
            return


def _governing(noun: Token) -> Iterator[SyntacticPattern]:
    head = noun.head
    match noun.dep_:
        case "nsubj" | "nsubjpass":
            yield from _subject_of_each(head)
        case "dobj" | "attr":
            yield from _object_of(head)
        case "pobj" if head.dep_ in ("prep", "agent"):
            yield from _under_preposition(head)
        case "poss":
            text = f"<possessive>{WORDS['possessive_marker']} {_word(head)}"
            yield SyntacticPattern("<possessive> NP", text, f"{_lemma(head)} {WORDS['partitive_preposition']}")


def _modifying(noun: Token) -> Iterator[SyntacticPattern]:
    """Yield the patterns of participles and relative clauses: "pilots hired in May", "pilots who quit"."""
    for child in noun.children:
        if child.dep_ == "acl" or (child.dep_ == "amod" and child.tag_ == "VBN"):
            if child.pos_ in VERBS and not _is_infinitive(child) and not _child(child, *SUBJECTS):
                yield from _subject_of_each(child)
        elif child.dep_ == "relcl":
            for pronoun in child.lefts:
                if pronoun.lower_ in WORDS["relative_pronouns"]:
                    yield from _governing(pronoun)


def _subject_of_each(first: Token) -> Iterator[SyntacticPattern]:
    """Share a subject along "tested, approved and sold"."""
    verbs = [first]
    for verb in verbs:
        yield from _subject_of(verb)
        verbs += (c for c in verb.rights if c.dep_ == "conj" and c.pos_ in VERBS and not _child(c, *SUBJECTS))


def _subject_of(verb: Token) -> Iterator[SyntacticPattern]:
    passive, phrase, lemma = _is_passive(verb), _verb_phrase(verb), _lemma(verb)
    complement = _child(verb, "dobj", "attr")
    if lemma in WORDS["auxiliaries"]:
        if complement:
            yield SyntacticPattern(
                "<subj> AuxVP Dobj", f"<subj> {phrase} {_word(complement)}", f"{lemma} {_lemma(complement)}"
            )
        if adjective := _child(verb, "acomp"):
            yield SyntacticPattern(
                "<subj> AuxVP Adj", f"<subj> {phrase} {_word(adjective)}", f"{_lemma(adjective)} object"
            )
    elif passive:
        yield SyntacticPattern("<subj> PassVP", f"<subj> {phrase}", f"{lemma} object")
    else:
        yield SyntacticPattern("<subj> ActVP", f"<subj> {phrase}", f"{lemma} subject")
        if complement:
            yield SyntacticPattern(
                "<subj> ActVP Dobj", f"<subj> {phrase} {_word(complement)}", f"{lemma} {_lemma(complement)}"
            )
    for child in verb.rights:
        if child.dep_ == "xcomp" and _is_infinitive(child):
            kind = "<subj> PassInfVP" if passive else "<subj> ActInfVP"
            place = "object" if _is_passive(child) else "subject"
            yield SyntacticPattern(kind, f"<subj> {phrase} {_verb_phrase(child)}", f"{_lemma(child)} {place}")


def _object_of(verb: Token) -> Iterator[SyntacticPattern]:
    text, frame = f"{_verb_phrase(verb)} <dobj>", f"{_lemma(verb)} object"
    if _lemma(verb) in WORDS["auxiliaries"]:
        if (subject := _child(verb, *SUBJECTS)) and subject.pos_ in NOUNS:
            yield SyntacticPattern("Subj AuxVP <dobj>", f"{_word(subject)} {text}", f"{_lemma(subject)} {_lemma(verb)}")
    elif _is_infinitive(verb):
        yield SyntacticPattern("InfVP <dobj>", text, frame)
        if verb.dep_ == "xcomp":
            kind = "PassInfVP <dobj>" if _is_passive(verb.head) else "ActInfVP <dobj>"
            yield SyntacticPattern(kind, f"{_verb_phrase(verb.head)} {text}", frame)
    else:
        yield SyntacticPattern("ActVP <dobj>", text, frame)


def _under_preposition(preposition: Token) -> Iterator[SyntacticPattern]:
    head = preposition.head
    frame = f"{_lemma(head)} {'subject' if preposition.dep_ == 'agent' else preposition.lower_}"
    if head.pos_ in VERBS:
        kind = "InfVP" if _is_infinitive(head) else "PassVP" if _is_passive(head) else "ActVP"
        yield SyntacticPattern(f"{kind} Prep <np>", f"{_verb_phrase(head)} {preposition.lower_} <np>", frame)
    elif head.pos_ in NOUNS:
        yield SyntacticPattern("NP Prep <np>", f"{_word(head)} {preposition.lower_} <np>", frame)


def _verb_phrase(verb: Token) -> str:
    if _is_infinitive(verb) and not _is_passive(verb):
        words = f"{WORDS['infinitive_marker']} {verb.lower_}"
    elif _is_passive(verb):
        words = f"{WORDS['passive_marker']} {verb.lower_}"
    else:
        words = WORDS["auxiliaries"].get(verb.lemma_, verb.lower_)
    return words + _particle(verb)


def _is_passive(verb: Token) -> bool:
    while verb.tag_ in ("VBN", "VBD") and verb.lemma_ not in WORDS["auxiliaries"]:
        if _child(verb, "auxpass", "nsubjpass", "agent"):
            return True
        if _child(verb, "aux", "dobj"):
            return False
        if verb.dep_ != "conj":
            return verb.tag_ == "VBN"
        verb = verb.head  # "Was tested and approved", and "one was approved and two rejected".
    return False


def _is_infinitive(verb: Token) -> bool:
    return any(child.tag_ == "TO" for child in verb.lefts)


def _is_quantity(token: Token) -> bool:
    return token.like_num or token.lemma_ in WORDS["quantities"]


def _child(token: Token, *labels: str) -> Token | None:
    return next((child for child in token.children if child.dep_ in labels), None)


def _particle(verb: Token) -> str:
    return "".join(f" {child.lower_}" for child in verb.rights if child.dep_ == "prt")


def _word(token: Token) -> str:
    """Spell a name as its entity type, which makes the pattern general and keeps names out of a model."""
    return (token.ent_type_ or NAME) if token.pos_ == "PROPN" else token.lower_


def _lemma(token: Token) -> str:
    return _word(token) if token.pos_ == "PROPN" else token.lemma_.lower() + _particle(token)
