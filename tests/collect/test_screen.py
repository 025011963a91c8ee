import pytest

from spacy_snowball.collect.screen import Duplicates, LanguageFilter, Screen
from spacy_snowball.collect.settings import Filters
from spacy_snowball.collect.transport import Dropped, Url
from spacy_snowball.errors import SnowballError
from spacy_snowball.lang.identify import LanguageTest

WORDS = [f"word{n}" for n in range(200)]
TEXTS = {
    "en": "The firm said on Monday that it had bought a rival, and that it would move all of its staff to the city.",
    "de": "Die Firma teilte am Montag mit, dass sie einen Rivalen gekauft hat und mit allen in die Stadt ziehen wird.",
    "es": "La empresa dijo el lunes que había comprado a un rival y que todos sus empleados se van a mudar con ella.",
    "ru": "В понедельник компания сообщила, что она купила конкурента и переведёт всех своих сотрудников в город.",
    "zh": "该公司周一表示，已经收购了竞争对手，并将把所有员工迁往该市。",
}


def test_a_copy_with_a_new_byline_is_a_near_duplicate_and_half_a_copy_is_not():
    duplicates = Duplicates()
    duplicates.admit(" ".join(WORDS))
    duplicates.admit(" ".join(WORDS[:100]))

    with pytest.raises(Dropped, match="near duplicate"):
        duplicates.admit(" ".join(["By", "Our", "Staff", *WORDS[2:]]))
    with pytest.raises(Dropped, match="exact duplicate"):
        duplicates.admit(",\n".join(WORDS).upper())


@pytest.mark.parametrize("language", TEXTS)
@pytest.mark.parametrize("kind", [LanguageFilter, LanguageTest])
def test_only_the_text_in_the_language_passes(kind, language):
    test = kind(language)

    assert [code for code, text in TEXTS.items() if test.passes(text)] == [language]


def test_a_table_of_names_has_the_benefit_of_the_doubt():
    assert LanguageFilter("en-GB").passes("<tr> <td> Banco de Chile <td> Santiago\n\n<tr> <td> Acme Corp <td> Oslo")


def test_an_unknown_language_is_refused():
    with pytest.raises(SnowballError, match="'english'"):
        LanguageFilter("english")


@pytest.mark.parametrize("other", ["http://fakenews.test/world", "http://news.test.x.test/world", "http://news.test/a"])
def test_a_site_holds_its_subdomains_and_its_path_and_nothing_that_looks_like_them(other):
    screen = Screen(Filters(sites=("news.test/world",)))
    screen.check_url(Url.parse("http://www.news.test/world/1"))

    with pytest.raises(Dropped, match="other site"):
        screen.check_url(Url.parse(other))
