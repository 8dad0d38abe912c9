"""Teach Sphinx's search to find Chinese, on the pages of any language.

Sphinx's own Chinese search needs jieba, which has no wheels, and never splits a query into words.
Here both the text and the query become overlapping pairs of characters, so any phrase is found.
"""

import re

from sphinx.search.en import SearchEnglish

HAN = r"\u3400-\u9fff"


class SearchWithChinese(SearchEnglish):
    js_splitter_code = rf"""
var splitQuery = (query) =>
  (query.match(/[{HAN}]+|(?:(?![{HAN}])[\p{{L}}\p{{N}}_])+/gu) ?? []).flatMap((word) =>
    /[{HAN}]{{2}}/.test(word) ? [...word.slice(1)].map((next, at) => word[at] + next) : word);
"""

    def split(self, input: str) -> list[str]:
        pairs = re.findall(rf"(?=([{HAN}]{{2}}))", input)
        return pairs + re.findall(rf"[{HAN}]|[^\W{HAN}]+", input)
