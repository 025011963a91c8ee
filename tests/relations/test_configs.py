from pathlib import Path

import pytest

from spacy_snowball.errors import SnowballError
from spacy_snowball.relations.combine import Combiner
from spacy_snowball.relations.strategy import Strategy, read_config

CONFIGS = Path(__file__).parents[2] / "configs"
FITTED = {"weights", "key_is_certain"}


def settings_of(section, sections):
    strategy = Strategy("auto" if section == "loop" else section, sections)
    return strategy.loop if section == "loop" else strategy.learners.get(section, strategy.combiner).settings


@pytest.mark.parametrize("section", ["loop", "auto", "patterns", "vs", "smt", "mixture", "dipre"])
def test_the_default_config_spells_out_the_defaults(section):
    written, defaults = read_config(CONFIGS / "default.cfg"), settings_of(section, {})

    assert settings_of(section, written) == defaults
    assert set(written[section]) >= set(dict(defaults)) - set(Combiner.model_fields) - FITTED - {
        "promote_at",
        "min_confidence",
    }


def test_the_paper_config_has_the_published_thresholds():
    paper = [settings_of(name, read_config(CONFIGS / "paper.cfg")) for name in ("vs", "smt", "mixture")]

    thresholds = [(section.promote_at, section.min_confidence) for section in paper]

    assert thresholds == [(0.9, 0.3), (0.99, 0.99), (0.97, 0.6)]


def test_any_line_ends_will_do(tmp_path):
    (tmp_path / "mine.cfg").write_bytes(b"[auto]\rmin_confidence = 0.5\r\n")

    assert read_config(tmp_path / "mine.cfg") == {"auto": {"min_confidence": 0.5}}


def test_a_repeated_setting_is_refused(tmp_path):
    (tmp_path / "mine.cfg").write_text("[vs]\nwindow = 1\nwindow = 2\n")

    with pytest.raises(SnowballError, match="window"):
        read_config(tmp_path / "mine.cfg")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[vs]\nmin_similarity = 7", r"\[vs\] min_similarity must be less than or equal to 1, but is 7"),
        ("[vs]\nsimilarity = 0.7", "no setting 'similarity'. Choose from: .*min_similarity"),
        ('[loop]\nmax_rounds = "many"', "max_rounds must be a valid integer"),
        ("[sv]\nwindow = 1", "no section 'sv'"),
        ('[mine]\nlearner = "nobody.v1"', "'nobody.v1' is not among the snowball_learners: .*spacy_snowball.vs.v1"),
        ("similarity=high", "min_similarity must be a valid number"),
    ],
)
def test_a_bad_setting_is_named_with_its_file(tmp_path, text, message):
    (tmp_path / "mine.cfg").write_text(text)

    with pytest.raises(SnowballError, match=f"mine.cfg: .*{message}"):
        read_config(tmp_path / "mine.cfg")
