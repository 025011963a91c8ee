import re

import pytest

from spacy_snowball.corpus.records import Document, Entity, LinkedEntity
from spacy_snowball.entities.detect import Tagging, mark
from spacy_snowball.entities.mentions import MentionSources
from spacy_snowball.execution.cache import Cache
from spacy_snowball.execution.pipelines import Pipeline
from spacy_snowball.execution.shards import ShardedCorpus
from spacy_snowball.execution.workers import Workers
from spacy_snowball.lang.lexicon import lexicon
from spacy_snowball.relations.corpus import AnnotatedCorpus, CachedCorpus
from spacy_snowball.relations.occurrences import Occurrences
from spacy_snowball.relations.statements import Schema

NAMES = {"ORG": r"Acme|Bolt|Crux|Firm\d+", "GPE": "Oslo|Rome|Lima", "PERSON": "Ada"}


@pytest.fixture(scope="session")
def marked():
    """Return the occurrences of a text, whose spans are given or else are the `NAMES` in it."""

    def marked(text, types="ORG,GPE", spans=None, language="en"):
        named = [Entity(*found.span(), label) for label, names in NAMES.items() for found in re.finditer(names, text)]
        texts = [mark(text, lexicon(language), entities=[LinkedEntity(*span) for span in spans or named])]
        return Occurrences(AnnotatedCorpus(texts, lexicon(language), MentionSources(), None), Schema.parse(types))

    return marked


@pytest.fixture(scope="session")
def sighted(tmp_path_factory):
    """Return the occurrences of raw texts, as the commands find them."""
    cache, english = Cache(tmp_path_factory.mktemp("cache")), Pipeline.find("en_core_web_sm")

    def sighted(*texts, types="ORG,GPE", pipeline=english, **options):
        corpus = ShardedCorpus.store((Document(str(n), text) for n, text in enumerate(texts)), cache, Workers(1))
        tagging = Tagging(pipeline=pipeline, lexicon=lexicon(pipeline.language), **options)
        return Occurrences(CachedCorpus(corpus, tagging), Schema.parse(types))

    return sighted


@pytest.fixture(scope="session")
def contexts():
    """Return each row's context, by its cells."""

    def contexts(occurrences):
        table = occurrences.statements
        return {
            tuple(map(occurrences.index.name, entities)): table.contexts[table.context[statement]]
            for entities, statement in zip(occurrences.entities.tolist(), occurrences.statement, strict=True)
        }

    return contexts
