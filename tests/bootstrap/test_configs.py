from dataclasses import asdict
from pathlib import Path

import pytest

from spacy_snowball.bootstrap.settings import Settings, read_config
from spacy_snowball.errors import SnowballError

CONFIGS = Path(__file__).parents[2] / "configs"


def test_the_default_config_spells_out_the_defaults():
    written, defaults = read_config(CONFIGS / "default.cfg"), asdict(Settings())

    assert Settings.from_sections(written) == Settings()
    assert {name: set(section) for name, section in written.items()} == {name: set(defaults[name]) for name in written}


def test_the_paper_config_has_the_published_thresholds():
    paper = Settings.from_sections(read_config(CONFIGS / "paper.cfg"))

    thresholds = [(section.promote_at, section.min_confidence) for section in (paper.vs, paper.smt, paper.mixture)]

    assert thresholds == [(0.9, 0.3), (0.99, 0.99), (0.97, 0.6)]


def test_any_line_ends_will_do(tmp_path):
    (tmp_path / "mine.cfg").write_bytes(b"[auto]\rmin_confidence = 0.5\r\n")

    assert read_config(tmp_path / "mine.cfg") == {"auto": {"min_confidence": 0.5}}


def test_a_repeated_setting_is_refused(tmp_path):
    (tmp_path / "mine.cfg").write_text("[vs]\nwindow = 1\nwindow = 2\n")

    with pytest.raises(SnowballError, match="window"):
        read_config(tmp_path / "mine.cfg")
