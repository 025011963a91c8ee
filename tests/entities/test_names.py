import pytest

from spacy_snowball.corpus.records import Document, Entity
from spacy_snowball.entities.mentions import MentionSources
from spacy_snowball.execution.pipelines import Pipeline


def words(found):
    return [text for text, _, _ in found]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Acme Corp Chief Executive Officer Ada King resigned.", ["Acme Corp", "Ada King"]),
        ("They asked Senior Vice President Ada King.", ["Ada King"]),
        ("They bought President Enterprises Corp today.", ["President Enterprises Corp"]),
        ("They asked Saudi Arabian Oil Minister Omar Nasser.", ["Saudi Arabian", "Omar Nasser"]),
        ("They asked Norway's Mines and Energy Minister.", ["Norway"]),
        ("They asked the Minister of Overseas Trade.", []),
        ("They sued Acme Corp and Norvane Inc today.", ["Acme Corp", "Norvane Inc"]),
        ("They sued Norvane and Halbrook today.", ["Norvane", "Halbrook"]),
        ("They sued Johnson and Johnson today.", ["Johnson and Johnson"]),
        ("They sued Hale and Co International today.", ["Hale and Co International"]),
        ("They sued Hale, Dorr and Co today.", ["Hale, Dorr and Co"]),
        ("They sued the Bank of Scotland today.", ["Bank of Scotland"]),
        ("They sued Acme Corp of Scotland today.", ["Acme Corp", "Scotland"]),
        ("They sued the Harbor Alliance for Clean Water today.", ["Harbor Alliance for Clean Water"]),
        ("They sued Ente Regionale per l'Acqua today.", ["Ente Regionale per l'Acqua"]),
        ("Acme Corp (NYSE: ACM) and Norvane Inc <NRV.O> rose.", ["Acme Corp", "Norvane Inc"]),
        ("But Acme Corp rose on Monday and in April-June.", ["Acme Corp"]),
        ("They bought May Stores Co in May.", ["May Stores Co"]),
        ("LONDON—Acme Corp rose.", ["LONDON", "Acme Corp"]),
        ("They quoted ACME CAPITAL MANAGEMENT IN OSLO today.", ["ACME CAPITAL MANAGEMENT", "OSLO"]),
        ("It moved from Redmond, Wash., to Paris, Texas.", ["Redmond, Wash.", "Paris, Texas"]),
        ("It sells in Ohio, Texas and France, Spain.", ["Ohio", "Texas", "France", "Spain"]),
    ],
)
def test_a_name_ends_where_the_language_says(mentions, text, names):
    assert words(mentions(text)) == names


def test_two_names_that_always_stand_together_are_one(mentions):
    texts = [f"They {verb} Norvane and Halbrook today." for verb in ("sued", "paid", "left")]

    assert words(mentions(*texts)) == ["Norvane and Halbrook"]


def test_a_common_word_that_opens_a_sentence_is_no_part_of_a_name(mentions):
    assert words(mentions("Rival Norvane fell back.", "Its rival is Norvane.")) == ["Norvane"]


def test_a_company_keeps_a_first_word_that_is_common(mentions):
    corpus = [f"The old firm paid Flint {n} times." for n in range(9)]

    assert words(mentions("Old Flint is growing.", "They sued Old Flint Corp.", *corpus)) == ["Old Flint"]


@pytest.mark.parametrize("term", ["GDP", "GDPs", "Gross Domestic Product", "M-2", "Council", "Inc"])
def test_a_term_code_or_bare_noun_names_nothing(mentions, term):
    assert mentions(f"They spoke of the {term} today.", "Its gross domestic product (GDP) rose.") == []


def test_a_title_or_a_legal_form_settles_a_label(mentions):
    found = mentions("They asked Mr. Orlan Vexley about Ada King Inc today.")

    assert [label for _, label, _ in found] == ["PERSON", "ORG"]


def test_short_forms_stand_for_the_full_name_within_a_story(mentions):
    found = mentions("Norvane Radar Systems Inc hired Dr. Ada B. King. Later King left Norvane, and NRS fell.")

    assert found[2:] == [
        ("King", "PERSON", "ada king"),
        ("Norvane", "ORG", "norvane radar systems"),
        ("NRS", "ORG", "norvane radar systems"),
    ]


def test_a_place_is_not_short_for_a_company_named_after_it(mentions):
    assert mentions("Boston Radar Corp left Boston today.")[1] == ("Boston", "GPE", "boston")


def test_the_company_is_the_one_that_last_opened_a_sentence(mentions):
    found = mentions("Acme Corp rose. Norvane Inc sued Halbrook Ltd today. The Oslo-based company won.")

    assert found[-1] == ("company", "ORG", "norvane")


@pytest.mark.parametrize(
    "text", ["It rose. Acme Corp, the company, fell.", "Norvane Inc rose. Acme Corp will buy the Oslo company."]
)
def test_the_company_is_left_alone_in_apposition_or_as_an_object(mentions, text):
    assert "company" not in words(mentions(text))


def test_a_users_spans_are_left_as_they_are(mentions):
    text = "Chairman Ada King of acme (NYSE: ACM) left Redmond, Wash."
    spans = (Entity(0, 17, "WHO"), Entity(21, 25, "ORG"), Entity(33, 36, "TICKER"), Entity(43, 50, "GPE"))

    assert mentions(Document("1", text, spans), "They sued Acme Corp.") == [
        ("Chairman Ada King", "WHO", "chairman ada king"),
        ("acme", "ORG", "acme"),
        ("ACM", "TICKER", "acm"),
        ("Redmond", "GPE", "redmond"),
    ]


def test_a_document_marked_as_having_no_spans_has_none(mentions):
    assert mentions(Document("1", "They sued Acme Corp.", ())) == []


@pytest.mark.parametrize("recase", [str.lower, str.upper, str.title])
def test_text_whose_capitals_tell_nothing_is_tagged_in_full(mentions, recase):
    text = recase("Microsoft opened two offices in London and in Germany last year.")
    expected = [entity.text for entity in Pipeline.find("en_core_web_sm").shared()(text).ents]

    assert words(mentions(text, "They sued Acme Corp.")) == expected != []


def test_german_nouns_are_not_taken_for_names(mentions):
    text = "Der Umsatz der Siemens AG stieg im Frühjahr, wie der Vorstand in München sagte."

    assert words(mentions(text, pipeline=Pipeline.find("de_core_news_sm"))) == ["Siemens AG", "München"]


def test_tagging_everything_adds_quantities_to_the_same_names(mentions):
    text = "Acme Corp Chairman Ada King paid $5 million."

    assert words(mentions(text, everything=True)) == [*words(mentions(text)), "$5 million"]


def test_the_longest_listed_term_wins_whatever_its_case_quotes_or_line_breaks(mentions):
    sources = MentionSources(entities=False, terms=(("ILL", ("heart", "heart failure", "Crohn’s disease", "Ménière")),))

    found = mentions("Heart\nfailure, Crohn's disease, Me\u0301nie\u0300re and hearty meals", sources=sources)

    assert words(found) == ["Heart\nfailure", "Crohn's disease", "Me\u0301nie\u0300re"]


def test_noun_phrases_come_without_determiners(mentions):
    found = mentions("The bank sells many long-term bonds.", sources=MentionSources(entities=False, noun_phrases=True))

    assert words(found) == ["bank", "long-term bonds"]
