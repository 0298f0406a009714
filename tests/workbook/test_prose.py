import time

import pytest
from bs4 import BeautifulSoup

from mechatron import limits
from workbook.parts.prose import markdown


def drawn(text):
    return BeautifulSoup(markdown(text), "html.parser").select_one(".prose")


def tags(text):
    return [tag.name for tag in drawn(text).find_all()]


def test_emphasis_lists_and_quotes_are_drawn():
    assert tags("**a** *b* ~~c~~\n\n- d\n\n> e") == ["p", "strong", "em", "s", "ul", "li", "blockquote", "p"]


@pytest.mark.parametrize("text", ["one\ntwo", "one\r\ntwo", "    one\n    two"])
def test_lines_break_where_they_were_typed(text):
    assert tags(text) == ["p", "br"]


def test_a_blank_text_draws_nothing():
    assert markdown(" \n") == ""


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        '<img src="x" onerror="alert(1)">',
        "<!-- an aside -->",
        "[a](javascript:alert(1))",
        "[a](data:text/html,x)",
        "<file:///notes>",
        "[a](/campaigns)",
        "[a](//example.com)",
        "[Rani]: https://example.com",
    ],
)
def test_html_and_other_kinds_of_link_stay_text(text):
    assert (tags(text), drawn(text).p.text) == (["p"], text)


def test_a_picture_is_never_fetched():
    text = "![a <b>map</b>](https://example.com/map.png)"
    assert (tags(text), drawn(text).p.text) == (["p"], "a <b>map</b>")


def test_a_link_opens_in_a_tab_that_cannot_reach_ours():
    link = drawn('[a](HTTPS://example.com/"onclick=x)').a
    assert link.attrs.keys() == {"href", "target", "rel"}
    assert (link["target"], link["rel"]) == ("_blank", ["noopener", "noreferrer"])


def test_a_heading_is_no_part_of_the_outline_of_the_page():
    assert [(tag.name, tag["class"]) for tag in drawn("# a\nb\n---").find_all()] == [("p", ["as-h1"]), ("p", ["as-h2"])]


@pytest.mark.slow
@pytest.mark.parametrize(
    "part",
    [
        "![",
        "**_",
        "> ",
        "|a" * 250 + "\n" + "|-" * 250 + "\na" * 250 + "\n\n",
        f"[a]: http://{'a' * 9000}\n\n" + "[a] " * 2500,
    ],
    ids=["brackets", "emphasis", "quotes", "tables", "references"],
)
def test_the_longest_note_is_quick_and_small_whatever_is_in_it(part):
    began = time.process_time()
    html = markdown((part * (limits.NOTE_CHARACTERS // len(part) + 1))[: limits.NOTE_CHARACTERS])
    assert len(html) < 10 * limits.NOTE_CHARACTERS
    assert time.process_time() - began < 3
