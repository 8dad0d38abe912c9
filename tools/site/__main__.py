"""Build the site and the slides, in every language, from the lessons' saved outputs."""

import argparse
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from importlib.util import find_spec
from pathlib import Path

from course_utils.errors import CourseError
from course_utils.language import _, languages
from tools.site.addresses import home_of
from tools.site.folder import publish, require_ours

LIBRARIES = ["furo", "myst_parser", "sphinx", "sphinx_copybutton", "sphinx_revealjs"]


def build(folder: Path, source_url: str = "") -> None:
    require_ours(folder)
    if not all(map(find_spec, LIBRARIES)):
        raise CourseError(_("The site's libraries are missing. Run: python start.py add site"))
    from tools.site.edition_site import build_edition

    print(_("Building the site and the slides..."), flush=True)
    # A new process for each language: Sphinx and the messages keep their language in globals.
    with tempfile.TemporaryDirectory() as draft, ProcessPoolExecutor(max_tasks_per_child=1) as pool:
        jobs = [
            pool.submit(build_edition, code, Path(draft, home_of(code)), source_url)
            for code in languages()
        ]
        for job in jobs:
            job.result()
        publish(Path(draft), folder)


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="python start.py site", description=_("Build the course's site and slides.")
    )
    parser.add_argument(
        "folder", type=Path, metavar="DIR", help=_("a new or empty folder, or an earlier site")
    )
    parser.add_argument(
        "--source-url",
        default="",
        metavar="URL",
        help=_("where readers can download the course; the front page links to it"),
    )
    args = parser.parse_args(arguments)
    if args.source_url and not args.source_url.startswith(("https://", "http://")):
        parser.error(_("--source-url must start with https:// or http://"))
    folder = args.folder.expanduser().resolve()
    try:
        build(folder, args.source_url)
    except (CourseError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    print(_("Open {page} in a browser.").format(page=folder / "index.html"))
    return 0


if __name__ == "__main__":
    sys.exit(main())
