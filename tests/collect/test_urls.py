from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_snowball.collect.transport import Dropped, Url, is_public


def test_a_url_has_one_spelling():
    assert str(Url.parse(" HTTP://Köln.test.:80/a b/%C3%B6?q=ö#top")) == "http://xn--kln-sna.test/a%20b/%C3%B6?q=%C3%B6"


@pytest.mark.parametrize(
    "address", ["127.0.0.1", "127.9.9.9", "::1", "::ffff:127.0.0.1", "64:ff9b::7f00:1", "2002:7f00:1::"]
)
def test_no_spelling_of_loopback_is_public(address):
    assert not is_public(address)


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from([*":/@[]?#%. \r\n\\\0ö\ud83d", "a.test", "80", "::1"]), max_size=8).map("".join))
def test_any_url_is_refused_or_safe_to_send_and_stable(rest):
    with suppress(Dropped):
        url = Url.parse(f"http://{rest}")
        assert all("!" <= character <= "~" for character in str(url))
        assert Url.parse(str(url)) == url
