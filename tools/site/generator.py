"""Run Sphinx on one language's pages, with warnings as errors."""

from collections import Counter
from collections.abc import Mapping
from io import StringIO
from pathlib import Path
from typing import Any

from babel.messages import Catalog
from babel.messages.mofile import write_mo
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace, patch_docutils

from course_utils.errors import CourseError
from course_utils.language import ENGLISH, N_, _, language_facts, languages
from course_utils.lessons.edition import Edition
from course_utils.lessons.links import web_anchor
from tools.site.addresses import deck_of, in_language, language_tag, page_of, path_between
from tools.site.search import SearchWithChinese
from tools.site.templating import STATIC, TEMPLATES

SETTINGS = {
    "extensions": ["myst_parser", "sphinx_copybutton"],
    "myst_all_links_external": True,  # addresses.py has already pointed them at pages
    "myst_enable_extensions": ["attrs_block"],
    "smartquotes": False,
    "highlight_language": "text",
    "pygments_dark_style": "github-dark",
    "templates_path": [str(TEMPLATES)],
    "html_theme": "furo",
    "html_theme_options": {"top_of_page_buttons": []},
    "html_static_path": [str(STATIC)],
    "html_css_files": ["site.css"],
    "html_js_files": ["search.js", "switch.js"],
    "html_search_language": SearchWithChinese.lang,
    "html_copy_source": False,
    "html_show_copyright": False,
    "html_use_index": False,
}
# The theme comes with no translations.
THEME_WORDS = [N_("Back to top"), N_("Home"), N_("Next"), N_("On this page"), N_("Previous")]
THEME_WORDS += [N_("Skip to content")]


def generate(code: str, names: list[str], source: Path, site: Path) -> None:
    """Build `site` from `source`, which has a page for each of the course's files in `names`."""
    locale, title, warnings = language_facts(code)["locale"], _("A LangGraph course"), StringIO()
    _translate_theme(source / "locales" / locale / "LC_MESSAGES" / "sphinx.mo")
    settings = {**SETTINGS, "language": locale, "project": title, "html_title": title}
    (source / "conf.py").write_text(f"globals().update({settings!r})", encoding="utf-8")
    pages = Pages(code, {page_of(name): name for name in names})
    with patch_docutils(source), docutils_namespace():
        app = Sphinx(source, source, site, source / ".cache", "html", status=None, warning=warnings)
        app.add_search_language(SearchWithChinese)
        app.connect("doctree-read", pages.set_anchors, priority=100)  # before contents are listed
        app.connect("html-page-context", pages.add_links)
        app.build()
    if warnings.getvalue() or app.statuscode:
        listed = warnings.getvalue().replace(str(source), code)
        raise CourseError(_("The site was not built. Fix these warnings:") + f"\n{listed}")


class Pages:
    """What Sphinx asks about each page of a language."""

    def __init__(self, code: str, files: Mapping[str, str]) -> None:
        self.code, self.files, self.edition = code, files, Edition(code)

    def set_anchors(self, app: Sphinx, document: nodes.document) -> None:
        """Name each section after its English heading, which is what links name."""
        name = self.files.get(app.env.docname, "")
        headings = self.edition.headings(name) if name.endswith((".md", ".ipynb")) else {}
        english = {web_anchor(ours): web_anchor(theirs) for theirs, ours in headings.items()}
        seen: Counter[str] = Counter()
        for section in document.findall(nodes.section):
            own = web_anchor(section[0].astext())
            wanted = english.get(own, own)
            section["ids"] = [f"{wanted}-{seen[wanted]}" if seen[wanted] else wanted]
            seen[wanted] += 1

    def add_links(self, app: Sphinx, page: str, template: str, context: Any, tree: Any) -> None:
        name = self.files.get(page, "")
        context["other_languages"] = [
            {
                "name": language_facts(other)["name"],
                "tag": language_tag(other),
                "link": in_language(self.code, page, other),
            }
            for other in languages()
            if other != self.code
        ]
        if name.endswith(".ipynb"):
            link = path_between(page, f"{deck_of(name)}.html")
            context["deck"] = {"label": _("Slides"), "link": link}
        if self.code == ENGLISH:
            return
        if name.endswith(".md") and self.edition.page(name) == Edition(ENGLISH).page(name):
            context["notice"] = _("This page is in English only.")
        else:
            context["notice"] = _("Model-translated from the English edition.")


def _translate_theme(path: Path) -> None:
    catalogue = Catalog(fuzzy=False)
    for words in THEME_WORDS:
        catalogue.add(words, _(words))
    path.parent.mkdir(parents=True)
    with path.open("wb") as file:
        write_mo(file, catalogue)
