import re

import pytest

from spacy_snowball.candidates.collection import HeldCollection, StoredCollection
from spacy_snowball.candidates.schema import Schema
from spacy_snowball.candidates.sightings import Sightings
from spacy_snowball.compute.cache import Cache
from spacy_snowball.compute.pipelines import Pipeline
from spacy_snowball.compute.shards import ShardedCorpus
from spacy_snowball.compute.workers import Workers
from spacy_snowball.corpus.document import Document, Entity
from spacy_snowball.language.lexicon import lexicon
from spacy_snowball.mentions.marking import mark
from spacy_snowball.mentions.sources import Sources
from spacy_snowball.mentions.survey import Tagging

NAMES = {"ORG": r"Acme|Bolt|Crux|Firm\d+", "GPE": "Oslo|Rome|Lima", "PERSON": "Ada"}


@pytest.fixture(scope="session")
def marked():
    """Return the sightings of a text, whose spans are given or else are the `NAMES` in it."""

    def marked(text, types="ORG,GPE", spans=None, language="en"):
        named = [Entity(*found.span(), label) for label, names in NAMES.items() for found in re.finditer(names, text)]
        texts = [mark(text, lexicon(language), entities=spans or named)]
        return Sightings(HeldCollection(texts, lexicon(language), Sources(), None), Schema.parse(types))

    return marked


@pytest.fixture(scope="session")
def sighted(tmp_path_factory):
    """Return the sightings of raw texts, as the commands find them."""
    cache, english = Cache(tmp_path_factory.mktemp("cache")), Pipeline.find("en_core_web_sm")

    def sighted(*texts, types="ORG,GPE", pipeline=english, **options):
        corpus = ShardedCorpus.store((Document(str(n), text) for n, text in enumerate(texts)), cache, Workers(1))
        tagging = Tagging(pipeline=pipeline, lexicon=lexicon(pipeline.language), **options)
        return Sightings(StoredCollection(corpus, tagging), Schema.parse(types))

    return sighted


@pytest.fixture(scope="session")
def contexts():
    """Return each row's context, by its cells."""

    def contexts(sightings):
        table = sightings.candidates
        return {
            tuple(map(sightings.directory.name, entities)): table.contexts[table.context[candidate]]
            for entities, candidate in zip(sightings.entities.tolist(), sightings.candidate, strict=True)
        }

    return contexts
