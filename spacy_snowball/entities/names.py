"""Read one document's names: their extent, their labels in this text, and the full name behind a short one."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

import regex

from ..lang.lexicon import Extent, Lexicon
from ..lang.text import NAMES_REMEMBERED, any_of, caseless, one_line
from .label import Name
from .mentions import ADJECTIVE, ORGANIZATION, PEOPLE, PERSON, PLACE, UNKNOWN, WORK, Mention
from .phrases import Phrase, Scan, locate
from .segment import POSSESSIVE
from .topics import Topic, defined_topic, leads_sentence, title_at

_COMMA = re.compile(r"\s*,\s+")
# A word that this many documents give a legal form is the company, even beside a person of that surname.
WELL_KNOWN_COMPANY = 3
LONGEST_CUE = 24
_FOREIGN_LETTER = regex.compile(r"[^\P{L}\p{Latin}]")


class Found(NamedTuple):
    start: int
    end: int
    label: str
    text: str
    standing: int = 0
    is_guessed: bool = False


def resolve_names(text: str, scan: Scan, names: Mapping[Phrase, Sequence[Name]], lexicon: Lexicon) -> list[Mention]:
    """Return the names of a plain text, in order, given those that each of its phrases holds."""
    found = _in_context(text, _join_places(text, list(_locate(text, scan, names)), lexicon), lexicon)
    if found and (topic := defined_topic(text, lexicon)):
        found = _with_topic(text, found, topic)
    named = zip(found, _in_full(text, scan.sentence_starts, found, lexicon), strict=True)
    return [Mention(name.start, name.end, full.label, full.text) for name, full in named if full.label != UNKNOWN]


def with_full_names(text: str, starts: Sequence[int], given: Sequence[Mention], lexicon: Lexicon) -> list[Mention]:
    """Let the surnames among someone else's spans stand for their people."""
    people = [name for name in given if name.label in PEOPLE and not name.id]
    if len(people) < 2:
        return list(given)
    found = [Found(start, end, PERSON, name) for start, end, _, name, *_ in people]
    full = {name: one.text for name, one in zip(people, _in_full(text, starts, found, lexicon), strict=True)}
    return [name._replace(name=full[name]) if name in full else name for name in given]


def _locate(text: str, scan: Scan, names: Mapping[Phrase, Sequence[Name]]) -> Iterator[Found]:
    for phrase, start, end in scan.phrases:
        for first, last, name, label, standing, is_guessed in names[phrase]:
            if name == phrase.text:
                yield Found(start, end, label, name, standing, is_guessed)
            else:
                begin, stop = locate(text, start, end, first, last)
                yield Found(
                    begin, stop + len(POSSESSIVE) * name.endswith(POSSESSIVE), label, name, standing, is_guessed
                )


def _in_context(text: str, found: Sequence[Found], lexicon: Lexicon) -> list[Found]:
    """Take what follows "the film" for a title, and let "in" or "her son" settle a label that was only guessed."""
    read: list[Found] = []
    for name in found:
        if read and name.start < read[-1].end:
            continue
        if name.standing:  # A known company is neither a title nor a guess.
            read.append(name)
            continue
        before = text[max(name.start - LONGEST_CUE, 0) : name.start]
        words = before.replace('"', " ").split()
        if words and words[-1].istitle() and words[-1].lower() in lexicon.articles:
            words.pop()
        cue = words[-1].rstrip(",") if words else ""
        if cue in lexicon.work_nouns and (title := title_at(text, name.start, lexicon)):
            start = max(title[0], read[-1].end if read else 0)
            if name.is_guessed or name.label == UNKNOWN or '"' in before[-1:] or title[1] > name.end:
                name = Found(start, title[1], WORK, one_line(text[start : title[1]]))
        elif name.is_guessed:
            is_firm = lexicon.kinds.get(cue) == ORGANIZATION
            label = ORGANIZATION if is_firm else lexicon.label_cues.get(cue.rpartition("-")[2])
            if cue in lexicon.of_words and lexicon.label_cues.get("".join(words[-2:-1])) == PERSON:
                label = PERSON
            if label and name.label not in (ADJECTIVE, "LOC"):
                name = name._replace(label=label, is_guessed=False)
        read.append(name)
    return read


def _with_topic(text: str, found: Sequence[Found], topic: Topic) -> list[Found]:
    """The sentence that defines a thing shows its whole name and its kind, better than any tagger."""
    inside = [name for name in found if name.start < topic.end and name.label != ADJECTIVE]
    label = topic.label or (inside[-1].label if inside else UNKNOWN)
    if not inside or not label:
        return list(found)
    # Titles stand before a person's name, and an article before any but a work's.
    spelling = text[topic.start if label == WORK else inside[0].start : topic.end]
    whole, standing = one_line(spelling), max(name.standing for name in inside)
    named = [
        Found(*one.span(), label, whole, standing) for one in re.finditer(rf"(?<!\w){re.escape(spelling)}(?!\w)", text)
    ]
    named = [
        one for one in named if not any(n.start <= one.start and one.end <= n.end and n.text != whole for n in found)
    ]
    covered = {offset for one in named for offset in range(one.start, one.end)}
    rest = (name for name in found if name.start not in covered and name.end - 1 not in covered)

    def is_alias(name: Found) -> bool:
        return name.end < topic.aside_end and _FOREIGN_LETTER.match(name.text) is not None

    return sorted([*named, *(name._replace(label=label, text=whole) if is_alias(name) else name for name in rest)])


def _join_places(text: str, found: Sequence[Found], lexicon: Lexicon) -> list[Found]:
    """Make "Redmond, Wash." one place, whatever "Redmond" was taken for."""
    joined: list[Found] = []
    for name in found:
        follows_comma = name.label == PLACE and joined and _COMMA.fullmatch(text, joined[-1].end, name.start)
        if follows_comma and _lies_in(joined[-1], name, text[name.end : name.end + 1], lexicon):
            inner = joined.pop()
            owner = regex.match(
                rf"(?r)(.+)\s+(?:{any_of(lexicon.of_words)})\s+(.+)", text[inner.start : inner.end], regex.S
            )
            if owner and inner.label == ORGANIZATION:  # "First Bank of Durant, Okla."
                joined.append(inner._replace(end=inner.start + owner.end(1), text=one_line(owner[1])))
                inner = inner._replace(start=inner.start + owner.start(2), text=one_line(owner[2]))
            name = Found(inner.start, name.end, PLACE, f"{inner.text}, {name.text}", 0)
        joined.append(name)
    return joined


def _lies_in(inner: Found, outer: Found, next_character: str, lexicon: Lexicon) -> bool:
    places = lexicon.gazetteer.places
    container = places.get(caseless(outer.text))
    if container is None or container.extent not in (Extent.REGION, Extent.COUNTRY) or next_character == "'":
        return False
    words = caseless(inner.text).split()
    known = places.get(caseless(inner.text.rpartition(",")[2]))
    is_certain = outer.text.endswith(".") or next_character == "-"
    if known:
        # Two states are a list, but "Washington, D.C." and "Paris, Texas" are not.
        is_namesake = container.extent == Extent.REGION and (known.extent == Extent.CITY or outer.text.endswith("."))
        return container.key in known.within or (is_namesake and (is_certain or known.extent != container.extent))
    if inner.label == ADJECTIVE or words[-1] in lexicon.company_endings:
        return False
    return inner.label in (PLACE, UNKNOWN) or (container.extent == Extent.REGION and (is_certain or len(words) == 1))


def _in_full(text: str, starts: Sequence[int], found: Sequence[Found], lexicon: Lexicon) -> Iterator[Found]:
    """Let a surname, the first words of a company's name or its initials stand for the full name."""

    def claim(name: Found) -> tuple[int, bool]:
        is_subject = name.label == PERSON and leads_sentence(
            text, starts[bisect_right(starts, name.start) - 1], name.start, lexicon
        )
        return (name.standing, False) if name.label == ORGANIZATION else (0, is_subject)

    full_names: dict[str, Found] = {}
    for name in found:
        if name.label == PERSON or (name.label == ORGANIZATION and " " in name.text):
            for short in _short_forms(name.text, name.label, lexicon):
                rival = full_names.setdefault(short, name)
                if name.text != rival.text and name.label == rival.label and claim(name) > claim(rival):
                    full_names[short] = name
    for name in found:
        full = full_names.get(name.text.lower().replace(".", "").removesuffix(POSSESSIVE), name)
        yield full if full is name or _stands_for(name, full, lexicon) else name


def _stands_for(short: Found, full: Found, lexicon: Lexicon) -> bool:
    if short.label == WORK or caseless(short.text) in lexicon.gazetteer.adjectives:
        return False
    is_known_place = short.label == PLACE and caseless(short.text) in lexicon.gazetteer.places
    if full.label == PERSON:
        is_first_word = not short.is_guessed and full.text.startswith(short.text)
        is_company = short.label == ORGANIZATION and short.standing >= WELL_KNOWN_COMPANY
        return not is_company and not (short.label == PLACE and (short.start < full.start or is_first_word))
    # A society is named after a person, and a university after its town.
    is_namesake = short.label in (PERSON, PLACE) and (" " in short.text or not short.is_guessed) and not full.standing
    return not is_known_place and not is_namesake and full.standing >= short.standing


@lru_cache(maxsize=NAMES_REMEMBERED)
def _short_forms(name: str, label: str, lexicon: Lexicon) -> list[str]:
    words = name.lower().replace(".", "").replace(",", "").split()
    if label == PERSON:
        own = list(takewhile(lambda word: word not in lexicon.of_words, words))  # "Charles IV of Hungary"
        bare = [word.strip('"') for word in own if word not in lexicon.name_suffixes] or words
        forms = [" ".join(some) for n in range(1, len(bare)) for some in (bare[n:], (bare[n - 1], bare[-1]))]
        return [
            form
            for form in (*forms, *bare, " ".join(own))
            if form != " ".join(words) and form not in lexicon.name_particles
        ]
    forms = [" ".join(words[:n]).removesuffix(POSSESSIVE) for n in range(1 + words[0][:-2].isdigit(), len(words))]
    capitals = "".join(word[0].lower() for word in name.split() if word[0].isupper())
    for initials in (capitals, capitals[:-1] if words[-1] in lexicon.legal_forms else ""):
        if len(initials) > 1 and initials not in lexicon.function_words:
            forms.append(initials)
    return forms
