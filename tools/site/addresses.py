"""Where each file of the course is on the site. Every language has the same paths and anchors."""

import posixpath
import re
from urllib.parse import unquote

from course_utils.errors import CourseError
from course_utils.language import ENGLISH, _, language_facts, languages
from course_utils.lessons.links import CODE_OR_LINK, is_relative, web_anchor
from course_utils.paths import COURSE_ROOT


def home_of(code: str) -> str:
    """Return a language's folder, from the top of the site."""
    return "." if code == ENGLISH else code


def language_tag(code: str) -> str:
    return str(language_facts(code)["locale"]).replace("_", "-")


def page_of(name: str) -> str:
    """Return the page that shows a file of the course, without `.html`."""
    return re.sub(r"\.(md|ipynb)$", "", name)


def deck_of(name: str) -> str:
    return f"slides/{posixpath.basename(page_of(name))}"


def path_between(page: str, target: str) -> str:
    return posixpath.relpath(f"/{target}", posixpath.dirname(f"/{page}"))


def in_language(code: str, page: str, other: str) -> str:
    """Return the link from a page to the same page in another language."""
    return path_between(f"{home_of(code)}/{page}", f"{home_of(other)}/{page}.html")


def file_at(target: str, name: str) -> str:
    """Return the file that a link in the file `name` leads to."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(name), unquote(target)))


class Links:
    """Points a language's links at its pages, and notes the files that they need."""

    def __init__(self, code: str) -> None:
        self.code = code
        self.files: set[str] = set()
        self.pictures: set[str] = set()
        self._readmes = {language_facts(c).get("readme", "README.md"): c for c in languages()}

    def rewrite(self, markdown: str, name: str, shown_on: str = "") -> str:
        """Rewrite the links of the file `name`, for its own page or for the page `shown_on`."""
        page = shown_on or page_of(name)

        def replace(match: re.Match[str]) -> str:
            if not match["target"] or not is_relative(match["target"].lstrip("#")):
                return match[0]
            path, hash_sign, fragment = match["target"].partition("#")
            target = file_at(path, name) if path else name
            if (COURSE_ROOT / target).is_dir():
                return match["text"]
            if match["label"].startswith("!"):
                self.pictures.add(self._existing(target, name))
                return match[0]
            if self._readmes.get(target, ENGLISH) != ENGLISH:
                other = ENGLISH if self._readmes[target] == self.code else self._readmes[target]
                readme = f"{home_of(other)}/README.html"
                link = path_between(f"{home_of(self.code)}/{page}", readme)
            else:
                self.files.add(self._existing(target, name))
                link = path_between(page, f"{page_of(target)}.html")
            return f"{match['label']}({link}{hash_sign}{web_anchor(unquote(fragment))})"

        return CODE_OR_LINK.sub(replace, markdown)

    def _existing(self, target: str, name: str) -> str:
        if target.startswith("../") or not (COURSE_ROOT / target).is_file():
            problem = _("{name} links to {target}, which is not in the course. Fix the link.")
            raise CourseError(problem.format(name=name, target=target))
        return target
