import json
from urllib.parse import parse_qsl, urlsplit

import pytest

from spacy_snowball.collect import transport
from spacy_snowball.collect.settings import Filters, Limits
from spacy_snowball.errors import SnowballError

STORY = "Acme bought Calder's R&D on Monday."
QUERY = '"R&D" "bought"'


def results(*addresses, **fields):
    return 200, {}, json.dumps({"results": [{"url": address} for address in addresses], **fields})


def test_result_pages_are_read_until_they_bring_nothing_new_and_are_remembered(serve, run):
    news = serve({"/a": STORY, "/b": "Calder sold the R&D vans that it had bought."})
    site = f"news.test:{news.server_port}"
    first, second = results(f"http://{site}/a", "http://othernews.test/a"), results(f"http://{site}/b")
    engine = serve({"/sx/search": [first, second, second]})
    options = {"filters": Filters(sites=(site,), language="en"), "searxng": f"{engine.url}/sx/", "queries": [QUERY]}

    records, dropped = run(**options)

    assert ([record["queries"] for record in records], dropped) == ([[QUERY], [QUERY]], {"other site": 1})
    assert run(**options) == (records, dropped)
    assert [dict(parse_qsl(urlsplit(request).query)) for request in engine.requests] == [
        {"q": f"{QUERY} site:news.test", "format": "json", "pageno": page, "language": "en"} for page in "123"
    ]


def test_the_empty_answer_of_a_throttled_instance_is_not_remembered(serve, run):
    engine = serve({"/search": results(unresponsive_engines=[["web", "timeout"]])})

    for _ in range(2):
        with pytest.raises(SnowballError, match="No query found anything"):
            run(searxng=engine.url, queries=[QUERY])
    assert len(engine.requests) == 2


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ((403, {}, ""), "JSON switched off.*search.formats"),
        ((429, {}, ""), "limits requests.*pass_ip"),
        ("A home page", "no search results in JSON"),
        ((200, {}, '{"results": [1]}'), "no search results in JSON"),
    ],
)
def test_a_failing_instance_is_explained(serve, run, answer, message):
    with pytest.raises(SnowballError, match=message):
        run(searxng=serve({"/search": answer}).url, queries=[QUERY])


@pytest.mark.parametrize("by", ["result", "redirect"])
def test_nothing_leads_to_a_file_or_a_private_address_that_was_not_named(serve, run, tmp_path, by):
    (tmp_path / "secret.txt").write_text("A secret on the disk.")
    private, engine, named = serve({"/": "A secret on a server."}), serve({}), serve({"/": STORY})
    targets = [
        private.url,
        f"http://innocent.test:{private.server_port}/",
        f"http://127.0.0.1:{named.server_port}@127.0.0.1:{private.server_port}/x",
        f"{engine.url}/config",
        (tmp_path / "secret.txt").as_uri(),
    ]
    if by == "redirect":
        named.routes |= {f"/{n}": (302, {"Location": target}, "") for n, target in enumerate(targets)}
        targets = [f"{named.url}/{n}" for n in range(len(targets))]
    engine.routes["/search"] = results(*targets)

    records, dropped = run(limits=Limits(result_pages=1), urls=[named.url], searxng=engine.url, queries=[QUERY])

    assert [record["text"] for record in records] == [STORY]
    assert dropped == {"private address that was not named": 4, "not an http or https URL": 1}
    assert (private.requests, len(engine.requests)) == ([], 1)


def test_robots_txt_cannot_redirect_to_a_private_address(serve, run):
    private = serve({})
    named = serve({"/robots.txt": (302, {"Location": private.url}, "")})

    with pytest.raises(SnowballError, match="private address"):
        run(urls=[named.url])
    assert private.requests == []


def test_a_public_result_is_fetched_from_the_very_address_that_was_checked(serve, run, lookups, monkeypatch):
    monkeypatch.setattr(transport, "is_public", lambda address: True)
    news = serve({"/": STORY})
    engine = serve({"/search": results(f"http://news.test:{news.server_port}")})

    records, _ = run(searxng=engine.url, queries=[QUERY])

    assert [record["text"] for record in records] == [STORY]
    assert lookups.count("news.test") == len(news.requests)


def test_a_partial_answer_is_used_and_asked_for_again(serve, run, caplog):
    news = serve({"/": STORY, "/other": "Calder sold all of its vans."})
    engine = serve({"/search": results(news.url, f"{news.url}/other", unresponsive_engines=[["web", "CAPTCHA"]])})
    options = {"limits": Limits(result_pages=1), "searxng": engine.url, "queries": [QUERY]}

    for _ in range(2):
        records, dropped = run(Filters(sites=(news.url,)), **options)

    assert ([record["text"] for record in records], dropped) == ([STORY], {"lacks the phrases": 1})
    assert len(engine.requests) == 2
    assert "did not answer 1 of the queries" in caplog.text


def test_a_request_has_the_headers_that_the_limiter_wants(serve, run):
    def limiter(request):
        wanted = {"Accept": "text/html", "Accept-Encoding": "gzip", "Accept-Language": "*"}
        return results() if all(part in request.headers[name] for name, part in wanted.items()) else (429, {}, "")

    with pytest.raises(SnowballError, match="No query found anything"):
        run(searxng=serve({"/search": limiter}).url, queries=[QUERY])
