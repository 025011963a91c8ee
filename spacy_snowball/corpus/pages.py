"""Take the main text of an HTML page, keeping the tags of tables and lists as words."""

import logging
import re
import warnings
from collections.abc import Iterator
from typing import Any

SUFFIXES = (".html", ".htm", ".xhtml")
OPENING = re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)", re.IGNORECASE)
# A longer row or item lays out the page, and keeps its paragraphs.
MAX_ROW_CHARACTERS = 1000
# Marks the end of a paragraph. It is printable so that it passes through trafilatura.
BREAK = "␞"
OWN_TEXT = re.compile(r"[^\s|·•»>]")
EXTRACTED_BLOCKS = ("head", "p", "quote", "div", "cell", "item")


def looks_like_html(head: list[str]) -> bool:
    return OPENING.match("".join(head)) is not None


def main_text(html: str | bytes) -> str:
    """Return paragraphs parted by blank lines, with a row as "<tr> <td> Acme <td> Oslo" and an item as "<li> Acme"."""
    with warnings.catch_warnings(action="ignore"):  # It warns of a missing proxy library.
        import trafilatura
    logging.getLogger("trafilatura").setLevel(logging.CRITICAL)

    html = trafilatura.utils.decode_file(html)  # A page from the web comes as bytes, in any encoding.
    # Without the tag, a fragment is not taken for HTML.
    tree = trafilatura.load_html(html if looks_like_html([html]) else f"<html>{html}</html>")
    if tree is None:
        return ""
    _spell_out_structure(tree)
    options = trafilatura.settings.Extractor(comments=False)
    options.min_extracted_size = 1  # Otherwise a short page is flattened to one paragraph.
    page = trafilatura.bare_extraction(tree, options=options)
    if not isinstance(page, trafilatura.settings.Document):
        return ""
    text = "".join(_extracted_pieces(page.body))
    return "\n\n".join(filter(None, (" ".join(paragraph.split()) for paragraph in text.split(BREAK))))


def _spell_out_structure(tree: Any) -> None:
    """Turn rows and items into paragraphs, since trafilatura drops most tables and lists that are short or linked."""
    for element in list(tree.iter("script", "style")):
        element.drop_tree()
    for element in list(tree.iter("br", "dd")):
        before = element.getprevious()
        match element.tag, getattr(before, "tag", None):
            case "br", "br" if not (before.tail or "").strip():
                before.tail = BREAK
            case "dd", "dt" if len(element.text_content()) <= MAX_ROW_CHARACTERS:
                before.append(element)
    for element in list(tree.iter("table", "ul", "ol", "dl")):
        rows = element.xpath("tr | thead/tr | tbody/tr | tfoot/tr | li | dt")
        if _holds_facts(element, rows):
            for row in rows:
                _make_paragraph(row)
            element.tag = "div"
            for part in element.xpath("thead | tbody | tfoot | caption"):
                part.tag = "p" if part.tag == "caption" else "div"


def _holds_facts(element: Any, rows: list[Any]) -> bool:
    """Tell data from a page's layout, and from a menu, which is links and nothing else."""
    if element.tag == "table":
        if element.find(".//table") is not None or all(len(row) < 2 for row in rows):
            return False
        if any(len(row.text_content().strip()) > MAX_ROW_CHARACTERS for row in rows):
            return False
        if len(rows) > 1:
            return True
    return 2 * sum(any(map(OWN_TEXT.search, row.xpath(".//text()[not(ancestor::a)]"))) for row in rows) > len(rows)


def _make_paragraph(row: Any) -> None:
    for nested in reversed(row.xpath("ul | ol | table")):
        row.addnext(nested)
    for part in row.iter("tr", "td", "th", "li", "dt", "dd", "p", "div", "br"):
        part.text = (" " if part.tag in ("p", "div", "br") else f" <{part.tag}> ") + (part.text or "")
    row[:], row.text, row.tag = [], row.text_content().replace(BREAK, " "), "p"


def _extracted_pieces(element: Any) -> Iterator[str]:
    edge = BREAK if element.tag in EXTRACTED_BLOCKS else " " if element.tag == "lb" else ""
    yield edge + (element.text or "")
    for child in element:
        yield from _extracted_pieces(child)
        yield child.tail or ""
    yield edge


def markdown_text(source: str) -> str:
    """Return the prose, with a blank line after each heading, list item and paragraph. Code and link targets go."""
    from markdown_it import MarkdownIt

    def words(token: Any) -> str:
        return "\n" if token.type.endswith("break") else token.content * (token.type in ("text", "code_inline"))

    # An indented block is as often a paragraph that someone indented.
    parser = MarkdownIt().enable(["table", "strikethrough"]).disable(["code", "html_block"])
    return "\n\n".join("".join(map(words, block.children)) for block in parser.parse(source) if block.children)
