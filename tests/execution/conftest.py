import pytest
import spacy

from spacy_snowball.execution.pipelines import Pipeline


@pytest.fixture
def tagged(monkeypatch):
    """The texts that any pipeline in this process has been shown."""
    seen, annotate = [], Pipeline.annotate

    def recording(pipeline, texts, components):
        texts = list(texts)
        seen.extend(texts)
        return annotate(pipeline, texts, components)

    monkeypatch.setattr(Pipeline, "annotate", recording)
    return seen


@pytest.fixture(scope="session")
def save_ruler():
    def save_ruler(folder, **names):
        nlp = spacy.blank("en")
        patterns = [{"label": label, "pattern": name} for label, listed in names.items() for name in listed]
        nlp.add_pipe("entity_ruler").add_patterns(patterns)
        nlp.to_disk(folder)
        return str(folder)

    return save_ruler
