import shutil

import pytest

from spacy_snowball.errors import SnowballError
from spacy_snowball.execution.pipelines import Pipeline


def test_a_missing_pipeline_is_reported_with_the_way_to_get_it():
    with pytest.raises(SnowballError, match="spacy download fr_core_news_xl"):
        Pipeline.find("fr_core_news_xl")


def test_a_stock_pipeline_runs_only_what_is_asked_for():
    docs = Pipeline.find("en_core_web_sm").annotate(["They left London."], ["ner"])

    assert [(doc.has_annotation("ENT_IOB"), doc.has_annotation("DEP")) for doc in docs] == [(True, False)]


def test_a_folder_is_found_from_another_working_directory(save_ruler, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pipeline = Pipeline.find(save_ruler("my_ruler", ORG=["Elsewhere"]))
    monkeypatch.chdir(tmp_path.parent)

    assert pipeline.shared().pipe_names == ["entity_ruler"]


@pytest.mark.parametrize("is_replaced", [False, True])
def test_a_worker_refuses_a_pipeline_that_it_lacks_or_has_another_version_of(save_ruler, tmp_path, is_replaced):
    pipeline = Pipeline.find(save_ruler(tmp_path, ORG=["Acme"]))
    shutil.rmtree(tmp_path)
    if is_replaced:
        save_ruler(tmp_path, ORG=["Bolt"])

    with pytest.raises(SnowballError, match="every worker needs"):
        pipeline.shared()
