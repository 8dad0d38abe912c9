"""The glossary's terms, and where a translation departs from them."""

import re
from typing import NamedTuple

from course_utils.language import language_facts
from course_utils.paths import COURSE_ROOT
from tools.translate.comparing import rendered, words_of


class Glossary(NamedTuple):
    terms: dict[str, list[str]]  # an English term may have several senses
    everyday: list[str]
    wrong: dict[str, list[str]]

    @classmethod
    def of(cls, code: str) -> "Glossary":
        """Read the language's column of docs/glossary.md, and its `edition.toml`."""
        facts = language_facts(code)["glossary"]
        page = rendered((COURSE_ROOT / "docs/glossary.md").read_text(encoding="utf-8"))
        header, *rows = [[c.get_text() for c in row.select("th, td")] for row in page.select("tr")]
        terms: dict[str, list[str]] = {}
        for row in rows:
            english = re.sub(r" \(.*?\)", "", row[0]).lower().split(", ")
            ours = re.split(r"、|, ", row[header.index(facts["column"])])
            for term, translation in zip(english, ours, strict=True):
                terms.setdefault(term, []).append(translation)
        return cls(terms, facts.get("everyday", []), facts.get("wrong", {}))

    def in_block(self, english: str, translation: str) -> list[str]:
        """Where the English defines a term, in bold, the translation must use the glossary's."""
        bold = {
            tag.get_text().lower().removesuffix("s") for tag in rendered(english).select("strong")
        }
        theirs, ours = words_of(rendered(english)), words_of(rendered(translation))
        return self._absent(bold & self.terms.keys(), ours) + self.rivals(theirs, ours)

    def in_page(self, english: str, translation: str) -> list[str]:
        """A technical term that a page uses must be somewhere in its translation."""
        theirs = words_of(rendered(english))
        used = {term for term in self.terms if term not in self.everyday and _uses(theirs, term)}
        return self._absent(used, words_of(rendered(translation)))

    def rivals(self, english: str, translation: str) -> list[str]:
        return [
            f"term: {term} is {self.terms[term][0]}, not {rival}"
            for term, rivals in self.wrong.items()
            for rival in rivals
            if rival in translation and _uses(english, term)
        ]

    def _absent(self, terms: set[str], translation: str) -> list[str]:
        return [
            f"term: {term} is {' or '.join(self.terms[term])}"
            for term in sorted(terms)
            if not any(ours in translation for ours in self.terms[term])
        ]


def _uses(english: str, term: str) -> bool:
    return bool(re.search(rf"(?<![\w-]){re.escape(term)}s?(?![\w-])", english, re.IGNORECASE))
