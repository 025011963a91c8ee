import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_snowball.collect.fetcher import Robots

RULES = """
User-agent: other
Disallow: /

User-agent: another
user-agent: *  # everyone else
Disallow: /private
Allow: /private/press
Disallow: /*.pdf$
Disallow: /köln
Disallow: /a%2Fb
Disallow: /price%24
Disallow: /tie
Allow: /tie
Disallow:
"""


@pytest.mark.parametrize(
    ("path", "allowed"),
    [
        ("/", True),
        ("/private/a", False),
        ("/private/press/a", True),
        ("/a/b.pdf", False),
        ("/a/b.pdf?page=1", True),
        ("/k%C3%B6ln", False),
        ("/tie", True),
        ("/a%2Fb", False),
        ("/a/b", True),
        ("/price%24list", False),
        ("/price", True),
    ],
)
def test_the_longest_rule_decides(path, allowed):
    assert Robots(RULES).allows(path) == allowed


def test_a_group_for_this_agent_replaces_the_general_one():
    text = "User-agent: *\nDisallow: /\nUser-agent: Spacy-Snowball/1.0\nCrawl-delay: 2.5"

    assert (Robots(text).allows("/"), Robots(text).delay) == (True, 2.5)


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.text("ab*", min_size=1, max_size=6), st.sampled_from(["", "$"]), st.text("ab", max_size=6))
def test_wildcards_match_as_a_regular_expression_would(pattern, end, path):
    robots = Robots(f"User-agent: *\nDisallow: /{pattern}{end}")

    assert robots.allows(f"/{path}") == (re.match(pattern.replace("*", ".*") + end, path) is None)
