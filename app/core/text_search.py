"""Text matching for search boxes. `static/text-search.js` applies the same folding in the browser."""

import re
import unicodedata

_DIACRITICS = re.compile("[\u0300-\u036f]")  # not the vowel signs of Thai or Devanagari
_UNDECOMPOSABLE = str.maketrans("ıøłđ_’", "iold '")


def fold_text(text: str) -> str:
    """Removes differences of case, diacritics and Unicode form: "Özlem" and "ÖZLEM" become "ozlem"."""
    decomposed = unicodedata.normalize("NFKD", text).casefold()
    return unicodedata.normalize("NFC", _DIACRITICS.sub("", decomposed)).translate(_UNDECOMPOSABLE)


class SearchQuery:
    """Matches in Python, since SQLite folds ASCII only and PostgreSQL's folding depends on its locale."""

    def __init__(self, query: str) -> None:
        self.words = frozenset(fold_text(query).split())

    def matches(self, *texts: str | None) -> bool:
        """Whether each word of the query occurs in one of `texts`. An empty query matches everything."""
        folded = fold_text("\n".join(filter(None, texts)))
        return all(word in folded for word in self.words)
