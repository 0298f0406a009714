"""Searching the reference as one types, whatever the case, spacing or spelling."""

import difflib
import re
from collections.abc import Iterable
from functools import lru_cache

from mechatron import limits
from mechatron.rulebook.house.figures import Figure
from mechatron.rulebook.names import fold
from mechatron.rulebook.reference.labels import caption
from workbook.reference.articles import Article, Reference

_ALIKE = 0.75  # how near a misspelling must come, as difflib measures it
_SHORTEST_MISSPELLING = 4  # letters
_MOST_WORDS = 8


def search(reference: Reference, query: str) -> list[Article]:
    """Return the articles that match a query, best first: by name, then by a misspelt name, then by their text."""
    limits.within(len(query), limits.NAME_CHARACTERS, "characters in a search")
    if not (typed := fold(query)):
        return []
    vocabulary = frozenset[str]().union(*(_words(f"{a.name} {' '.join(a.also)} {a.prose}") for a in reference.articles))
    meant = [_meant(word, vocabulary) for word in sorted(_words(query))[:_MOST_WORDS]]

    def has_all(text: str) -> bool:
        return all(not spellings.isdisjoint(_words(text)) for spellings in meant)

    def closeness(article: Article) -> tuple[float, ...]:
        name, names = fold(article.name), " ".join([article.name, *article.also])
        folded = [name, *map(fold, article.also)]
        return (
            name == typed,
            typed in folded,
            name.startswith(typed),
            has_all(article.name) or (len(typed) >= _SHORTEST_MISSPELLING and typed in name),
            max(_likeness(typed, other) for other in folded),
            has_all(names),
            has_all(f"{names} {article.about}"),
            has_all(f"{names} {article.prose}"),
        )

    ranked = sorted(((closeness(article), article) for article in reference.articles), key=lambda p: p[0], reverse=True)
    if found := [article for rank, article in ranked if any(rank)]:
        return found
    # Perhaps a question, with a rule's name in it.
    asked = {word for word in _words(query) if len(word) >= _SHORTEST_MISSPELLING}
    named = [article for article in reference.articles if not asked.isdisjoint(_words(article.name))]
    return sorted(named, key=lambda article: len(_words(article.name) - asked))


def search_figures(reference: Reference, query: str) -> list[Figure]:
    """Return the figures whose name or rule has every word of the query."""
    limits.within(len(query), limits.NAME_CHARACTERS, "characters in a search")

    def words(figure: Figure) -> frozenset[str]:
        article = reference.explaining(figure.keys)
        return _words(f"{caption(figure.keys)} {' '.join(figure.keys)} {article.name if article else ''}")

    if not fold(query):
        return []
    listed = [(figure, words(figure)) for figure in reference.figures.values()]
    vocabulary = frozenset[str]().union(*(known for _, known in listed))
    meant = [_meant(word, vocabulary) for word in sorted(_words(query))[:_MOST_WORDS]]
    found = [figure for figure, known in listed if all(not spellings.isdisjoint(known) for spellings in meant)]
    return sorted(found, key=lambda figure: not figure.stated)


@lru_cache(maxsize=16_384)
def _words(text: str) -> frozenset[str]:
    return frozenset(filter(None, map(fold, re.split(r"[\s_/-]+", text))))


def _meant(word: str, vocabulary: Iterable[str]) -> set[str]:
    """Return the known words that begin with this one or, failing those, that it may be a misspelling of."""
    begun = {known for known in vocabulary if known.startswith(word)}
    if begun or len(word) < _SHORTEST_MISSPELLING:
        return begun
    return set(difflib.get_close_matches(word, vocabulary, cutoff=_ALIKE))


def _likeness(typed: str, name: str) -> float:
    matcher = difflib.SequenceMatcher(a=typed, b=name)
    near = len(typed) >= _SHORTEST_MISSPELLING and matcher.quick_ratio() >= _ALIKE and matcher.ratio() >= _ALIKE
    return matcher.ratio() if near else 0
