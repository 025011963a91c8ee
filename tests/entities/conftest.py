import pytest

from spacy_snowball.corpus.records import Document
from spacy_snowball.entities.detect import Tagging, find_mentions
from spacy_snowball.execution.cache import Cache
from spacy_snowball.execution.pipelines import Pipeline
from spacy_snowball.execution.shards import ShardedCorpus
from spacy_snowball.execution.workers import Workers
from spacy_snowball.lang.lexicon import lexicon


@pytest.fixture(scope="session")
def surveyed(tmp_path_factory):
    """Return the mention tables of some texts or Documents."""
    cache, english = Cache(tmp_path_factory.mktemp("cache")), Pipeline.find("en_core_web_sm")

    def surveyed(*texts, pipeline=english, **options):
        documents = [text if isinstance(text, Document) else Document(str(n), text) for n, text in enumerate(texts)]
        tagging = Tagging(pipeline=pipeline, lexicon=lexicon(pipeline.language), **options)
        return find_mentions(ShardedCorpus.store(documents, cache, Workers(1)), tagging)

    return surveyed


@pytest.fixture(scope="session")
def mentions(surveyed):
    """Return the words, label and key of each mention in the first text. The others are its corpus."""

    def mentions(first, *others, **options):
        ((rows, forms, _),) = surveyed(first, *others, **options)
        text = getattr(first, "text", first)
        return [(text[start:end], *forms[form][:2]) for n, start, end, _, _, form in rows.tolist() if n == 0]

    return mentions
