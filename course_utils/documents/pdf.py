"""Read the pages of a PDF, and refuse the broken files that PyMuPDF would half read."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pymupdf

from course_utils.documents.layout import page_text
from course_utils.documents.progress_bar import with_progress
from course_utils.documents.text import tidy
from course_utils.errors import CourseError

MAX_PAGES = 5000
MARKER_ZONE = 1024  # a PDF's first and last markers lie within this many bytes of its ends

logger = logging.getLogger(__name__)


def read_pdf(path: Path, password: str | None) -> dict[int, str]:
    """Return the text of each page that has some, by page number from 0."""
    head, tail = _both_ends(path)
    if b"%PDF-" not in head:
        is_html = any(tag in head.lower() for tag in (b"<html", b"<!doctype html", b"<body"))
        kind = "a web page (HTML), not a PDF" if is_html else "not a PDF, whatever its name says"
        raise CourseError(f"{path} is {kind}. Download or export it again as a PDF.")

    damaged = CourseError(f"{path} is truncated or damaged. Download or copy it again.")
    try:
        with _quiet_library(), pymupdf.open(path, filetype="pdf") as pdf:
            # Many whole files need a harmless repair. One that also lacks its end has lost pages.
            if pdf.is_repaired and b"%%EOF" not in tail:
                raise damaged
            _unlock(pdf, path, password)
            if pdf.page_count > MAX_PAGES:
                raise CourseError(
                    f"{path} has {pdf.page_count:,} pages: the limit is {MAX_PAGES:,} a file. "
                    "Split it into parts."
                )
            texts = [tidy(page_text(page)) for page in with_progress(pdf, path.name, "page")]
            is_faulty = pdf.is_repaired or "error" in pymupdf.TOOLS.mupdf_warnings()
    except (RuntimeError, ValueError, pymupdf.mupdf.FzErrorBase) as error:
        raise damaged from error

    pages = {number: text for number, text in enumerate(texts) if text.strip()}
    if not pages and (not texts or b"%%EOF" not in tail):
        raise damaged
    if not pages:
        raise CourseError(
            f"{path} has no text layer: its pages are scanned pictures, or blank. Run it through "
            "an OCR program, such as OCRmyPDF, first."
        )
    if is_faulty:
        logger.warning("%s is damaged in places. Check that none of its text is missing.", path)
    if blank := [str(number + 1) for number in range(len(texts)) if number not in pages]:
        which = f"page {blank[0]}" if len(blank) == 1 else f"pages {', '.join(blank)}"
        logger.warning("Skipped: %s has no text on %s (scanned, or blank).", path, which)
    return pages


def _both_ends(path: Path) -> tuple[bytes, bytes]:
    with path.open("rb") as file:
        head = file.read(MARKER_ZONE)
        file.seek(max(0, file.seek(0, os.SEEK_END) - MARKER_ZONE))
        return head, file.read()


def _unlock(pdf: pymupdf.Document, path: Path, password: str | None) -> None:
    if not pdf.needs_pass:
        return
    if password is None:
        raise CourseError(f'{path} needs a password. Pass it as password="...".')
    if not pdf.authenticate(str(password)):
        raise CourseError(f"The password for {path} is wrong. Check it and try again.")


@contextmanager
def _quiet_library() -> Iterator[None]:
    """Keep MuPDF's own log lines from the learner; `mupdf_warnings` still collects them."""
    was_on = pymupdf.TOOLS.mupdf_display_errors()
    pymupdf.TOOLS.mupdf_display_errors(False)
    pymupdf.TOOLS.reset_mupdf_warnings()
    try:
        yield
    finally:
        pymupdf.TOOLS.mupdf_display_errors(was_on)
