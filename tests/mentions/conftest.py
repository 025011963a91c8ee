import pytest

from spacy_snowball.compute.cache import Cache
from spacy_snowball.compute.pipelines import Pipeline
from spacy_snowball.compute.shards import ShardedCorpus
from spacy_snowball.compute.workers import Workers
from spacy_snowball.corpus.document import Document
from spacy_snowball.language.lexicon import lexicon
from spacy_snowball.mentions.survey import Tagging, survey


@pytest.fixture(scope="session")
def surveyed(tmp_path_factory):
    """Return the mention tables of some texts or Documents."""
    cache, english = Cache(tmp_path_factory.mktemp("cache")), Pipeline.find("en_core_web_sm")

    def surveyed(*texts, pipeline=english, **options):
        documents = [text if isinstance(text, Document) else Document(str(n), text) for n, text in enumerate(texts)]
        tagging = Tagging(pipeline=pipeline, lexicon=lexicon(pipeline.language), **options)
        return survey(ShardedCorpus.store(documents, cache, Workers(1)), tagging)

    return surveyed


@pytest.fixture(scope="session")
def mentions(surveyed):
    """Return the words, label and key of each mention in the first text. The others are its corpus."""

    def mentions(first, *others, **options):
        ((rows, forms),) = surveyed(first, *others, **options)
        text = getattr(first, "text", first)
        return [(text[start:end], *forms[form][:2]) for n, start, end, _, _, form in rows.tolist() if n == 0]

    return mentions
