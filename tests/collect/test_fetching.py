import gzip
import shutil
import ssl
import subprocess
import time

import pytest

from spacy_snowball.collect import transport
from spacy_snowball.collect.settings import Filters, Limits
from spacy_snowball.errors import SnowballError

STORY = "Acme bought Calder on Monday."


def moved(location):
    return 302, {"Location": location}, ""


def test_a_listed_page_is_fetched_once_and_gives_its_main_text(serve, run):
    site = serve({"/old": moved("/k%C3%B6ln"), "/k%C3%B6ln": STORY})

    records, dropped = run(urls=[f"{site.url}/old", f"{site.url}/old#top"])

    url = f"{site.url}/k%C3%B6ln"
    assert (records, dropped) == ([{"id": url, "text": STORY, "url": url, "queries": []}], {})
    assert site.requests == ["/robots.txt", "/old", "/k%C3%B6ln"]


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        ("text/html; charset=windows-1252", "<p>Müller is in Köln.</p>".encode("cp1252")),
        ("text/html; charset=nonsense", "<p>Müller is in Köln.</p>".encode()),
        ("text/plain", "Müller is in Köln.".encode()),
    ],
)
def test_a_page_is_decoded_as_its_server_says(serve, run, kind, body):
    records, _ = run(urls=[serve({"/": (200, {"Content-Type": kind}, body)}).url])

    assert records[0]["text"] == "Müller is in Köln."


def test_each_page_that_is_dropped_is_counted_under_its_reason(serve, run):
    routes = {
        "/robots.txt": (200, {}, "User-agent: *\nDisallow: /secret"),
        "/story": STORY,
        "/copy": STORY.upper(),
        "/secret": STORY,
        "/detour": moved("/secret"),
        "/Transcripts/1": STORY,
        "/loop": moved("/loop"),
        "/gone": (410, {}, ""),
        "/pdf": (200, {"Content-Type": "application/pdf"}, "%PDF"),
        "/cut": (200, {"Content-Length": 999}, STORY),
        "/huge": "word " * 5000,
        "/long": "word " * 2001,
        "/short": "Hello.",
    }
    site = serve(routes)

    records, dropped = run(
        Filters(url_words=("transcript",)), Limits(max_download=20_000), urls=[site.url + path for path in routes][1:]
    )

    assert [record["text"] for record in records] == [STORY]
    assert dropped == {
        "exact duplicate": 1,
        "forbidden by robots.txt": 2,
        "excluded word in URL": 1,
        "too many redirects": 1,
        "HTTP 410": 1,
        "neither HTML nor text": 1,
        "connection failed": 1,
        "download too large": 1,
        "text too long": 1,
        "text too short": 1,
    }
    assert not {"/secret", "/Transcripts/1"} & set(site.requests)


def test_a_site_whose_robots_txt_fails_is_left_alone(serve, run):
    site = serve({"/robots.txt": (503, {}, ""), "/a": STORY, "/b": STORY})

    with pytest.raises(SnowballError, match=r"HTTP 503 for robots\.txt: 2"):
        run(urls=[f"{site.url}/a", f"{site.url}/b"])
    assert site.requests == ["/robots.txt"] * 3


@pytest.mark.parametrize(("robots", "delay"), [("", 1), ("User-agent: *\nCrawl-delay: 7", 7)])
def test_requests_to_one_host_are_paced(serve, run, waits, robots, delay):
    site = serve({"/robots.txt": (200, {}, robots), "/a": STORY})

    run(urls=[f"{site.url}/a", f"{site.url}/b"])

    assert waits == [delay, delay]


@pytest.mark.parametrize("retry_after", ["30", "Thu, 01 Jan 1970 00:00:30 GMT"])
def test_retries_back_off_and_wait_as_long_as_the_server_asks(serve, run, waits, retry_after):
    site = serve({"/": [(503, {}, ""), (429, {"Retry-After": retry_after}, ""), STORY]})

    records, _ = run(urls=[site.url])

    assert (len(records), waits) == (1, [1, 2, 30])


def test_a_site_that_asks_for_a_long_wait_is_not_asked_again(serve, run):
    site = serve({"/a": (429, {"Retry-After": "3600"}, ""), "/b": STORY})

    with pytest.raises(SnowballError, match="wait of over 60 s: 2"):
        run(urls=[f"{site.url}/a", f"{site.url}/b"])
    assert site.requests == ["/robots.txt", "/a"]


@pytest.mark.parametrize("start", [b"HTTP/1.0 200 OK\r\nX-Slow: ", b"HTTP/1.0 200 OK\r\n\r\n"])
def test_an_answer_that_drips_for_ever_is_cut_off(serve, run, start):
    def drip(handler):
        handler.wfile.write(start)
        while handler.wfile.write(b"a"):
            time.sleep(0.01)

    with pytest.raises(SnowballError, match="timed out"):
        run(limits=Limits(timeout=0.3, retries=0), urls=[serve({"/": drip}).url])


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
def test_https_needs_a_trusted_certificate_for_the_name(serve, run, tmp_path, monkeypatch):
    options = "-x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=t -addext subjectAltName=DNS:a.test"
    subprocess.run(f"openssl req {options} -keyout key -out cert".split(), cwd=tmp_path, check=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "cert", tmp_path / "key")
    port = serve({"/": STORY}, tls).server_port
    with pytest.raises(SnowballError, match="certificate not trusted"):
        run(urls=[f"https://a.test:{port}"])
    monkeypatch.setattr(transport, "_tls", lambda: ssl.create_default_context(cafile=tmp_path / "cert"))

    records, dropped = run(urls=[f"https://a.test:{port}", f"https://b.test:{port}"])

    assert ([record["text"] for record in records], dropped) == ([STORY], {"certificate not trusted": 1})


def test_a_second_run_asks_only_for_what_may_have_changed(serve, run):
    site = serve({"/a": STORY, "/b": [(503, {}, ""), "Calder sold its vans."]})
    urls = [f"{site.url}/{name}" for name in "abc"]
    run(limits=Limits(retries=0), urls=urls)
    site.requests.clear()

    records, dropped = run(urls=urls)

    assert (len(records), dropped, site.requests) == (2, {"HTTP 404": 1}, ["/robots.txt", "/b"])


def test_an_interrupted_run_keeps_the_earlier_output_and_its_own_pages(serve, run, output, monkeypatch):
    site = serve({"/a": STORY, "/b": "Calder sold its vans.", "/c": "Norvane moved to Oslo."})
    urls = [f"{site.url}/{name}" for name in "abc"]
    run(urls=urls, max_documents=1)
    before, get = output.read_text(), transport.get

    def get_until_c(url, **options):
        if url.target == "/c":
            raise KeyboardInterrupt
        return get(url, **options)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(transport, "get", get_until_c)
        run(urls=urls)

    assert output.read_text() == before
    assert len(run(urls=urls)[0]) == 3
    assert [path for path in site.requests if path != "/robots.txt"] == ["/a", "/b", "/c"]


def test_early_hints_compression_and_latin_1_are_read_as_browsers_do(serve, run):
    def answer(request):
        request.wfile.write(b"HTTP/1.1 103 Early Hints\r\nLink: </a.css>\r\n\r\n")
        headers = {"Content-Type": "text/plain; charset=ISO-8859-1", "Content-Encoding": "gzip"}
        return 200, headers, gzip.compress("“Müller” costs 5 €.".encode("cp1252"))

    records, _ = run(urls=[serve({"/": answer}).url])

    assert records[0]["text"] == "“Müller” costs 5 €."
