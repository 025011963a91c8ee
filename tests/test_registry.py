"""Learners, combiners and normalizers that come from another package."""

import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import spacy
from toy import FIRMS, NEW, TEXTS, ruler_pipeline, table, write, write_corpus

from spacy_snowball import registry
from spacy_snowball.entities.normalize import Normalizer
from spacy_snowball.errors import SnowballError
from spacy_snowball.relations.combine import Combiner, Predictions

pytestmark = pytest.mark.usefixtures("toy_files")

PLUGIN = """
from dataclasses import dataclass
import numpy as np
from spacy_snowball.relations.learners.base import Learner, Scorer, Scores

@dataclass
class Seen(Scorer):
    cores: list
    patterns = ()

    def score(self, statements):
        seen = np.array([context.core in self.cores for context in statements.contexts])[statements.context]
        return Scores(log_odds=np.where(seen, 2.0, -2.0), pattern=np.full(len(seen), -1))

    def to_data(self):
        return {"cores": self.cores}

    @classmethod
    def from_data(cls, data):
        return cls(**data)

class SeenLearner(Learner):
    scorer_class = Seen

    def learn(self, state):
        table = self.statements
        scorer = Seen(sorted({table.contexts[n].core for n in table.context[state.true[table.fact]]}))
        return scorer, scorer.score(table)
"""


def test_a_learner_is_found_by_its_entry_point_alone_and_in_a_combination():
    Path("site/plugin-1.dist-info").mkdir(parents=True)
    write("site/plugin.py", PLUGIN)
    write("site/plugin-1.dist-info/METADATA", "Name: plugin", "Version: 1")
    write(
        "site/plugin-1.dist-info/entry_points.txt", "[spacy_snowball_learners]", "plugin.seen.v1 = plugin:SeenLearner"
    )
    write("mine.cfg", "[seen]", 'learner = "plugin.seen.v1"', "[auto]", 'learners = ["patterns", "seen"]')

    def run(line):
        command = [sys.executable, "-m", "spacy_snowball", *line.split()]
        subprocess.run(command, check=True, env=os.environ | {"PYTHONPATH": "site"})

    run("learn toy.txt --seeds seeds.csv --model blank:en --strategy plugin.seen.v1 --output alone")
    run("learn toy.txt --seeds seeds.csv --model blank:en --config mine.cfg --output stacked")
    run("extract stacked toy.txt --output again")

    assert set(table("alone")) == set(table("stacked")) == set(table("again")) == set(FIRMS.items())
    assert table("alone")["Tessaro", "Milan"] == 0.8808  # log-odds of 2
    with pytest.raises(SnowballError, match=r"'plugin\.seen\.v1' is not among"):
        spacy.load("stacked/model")


def test_any_learners_can_be_combined_by_a_users_combiner(succeeds):
    @spacy.registry.snowball_combiners("tests.least.v1")
    class Least(Combiner):
        @property
        def threshold(self):
            return 0.5

        def combine(self, scores, statements, key):
            facts = np.min([one.fact_probability(statements) for one in scores.values()], axis=0)
            return Predictions(facts[statements.fact], facts, facts > 0.9)

    ruler_pipeline().to_disk("ruler")
    write_corpus("raw.jsonl", TEXTS)
    write("mine.cfg", "[least]", 'combiner = "tests.least.v1"', 'learners = ["patterns", "dipre"]')

    succeeds(
        "learn raw.jsonl --seeds seeds.csv --model ruler --config mine.cfg --strategy least --key first --output out"
    )

    (relation,) = spacy.load("out/model")(NEW)._.relations
    assert relation.confidence == min(relation.scores.values()) == relation.scores["patterns"]


def test_a_normalizer_decides_which_spellings_are_one_entity(succeeds):
    @registry.normalizers("tests.initial.v1")
    class ByInitial(Normalizer):
        def key(self, name):
            return name[0]

    write("more.txt", "<ORG>Tessaro</ORG>, based in <GPE>Milano</GPE>, grew.")
    write("mine.toml", "[normalizers]", 'GPE = "tests.initial.v1"')
    learn = "learn toy.txt more.txt --seeds seeds.csv --model blank:en --key none"

    succeeds(f"{learn} --output apart")
    succeeds(f"{learn} --language-file mine.toml --output joined")

    assert [[firm for firm, _ in table(folder)].count("Tessaro") for folder in ("apart", "joined")] == [2, 1]


def test_no_class_name_is_used_twice():
    sources = (path.read_text(encoding="utf8") for path in Path(registry.__file__).parent.rglob("*.py"))
    names = Counter(name for source in sources for name in re.findall(r"(?m)^class (\w+)", source))

    assert names.most_common(1)[0][1] == 1
