"""Read the pages of a PDF, and refuse the broken files that PyMuPDF would half read."""

import logging
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pymupdf

from course_utils.documents.hard_pages import is_hard, laid_out_lines
from course_utils.documents.layout import page_text
from course_utils.documents.lines import drawn_lines
from course_utils.documents.progress_bar import with_progress
from course_utils.documents.spacing import join_spaced_lines
from course_utils.documents.text import tidy
from course_utils.errors import CourseError
from course_utils.language import N_, _, ngettext

MAX_PAGES = 5000
MARKER_ZONE = 1024  # a PDF's first and last markers lie within this many bytes of its ends
LIBRARY_ERRORS = (RuntimeError, ValueError, pymupdf.mupdf.FzErrorBase)
UNMAPPED = re.compile("[\ufffd\ue000-\uf8ff]")  # what a font with no Unicode map gives
USE_OCR = N_("Run it through an OCR program, such as OCRmyPDF, first.")
# What can be wrong with a page, as a report words it, and how to refuse a file of such pages.
BLANK = N_("Skipped: {path} has no text on {pages} (scanned, or blank).")
STAMPED = N_(
    "{path} is a picture on {pages}, apart from a few words. Only those were read; OCR reads "
    "the rest."
)
GARBLED = N_(
    "Skipped: {path} has text that cannot be read on {pages}: its font has no Unicode map."
)
SPOTTY = N_("{path} has characters that cannot be read on {pages}, where they show as \ufffd.")
BROKEN = N_("Skipped: {path} is damaged on {pages}.")
REFUSALS = {
    GARBLED: N_("{path} has text that cannot be read, as its fonts have no Unicode map. {use_ocr}"),
    STAMPED: N_(
        "{path} has no text layer beyond a stamp or a title: its pages are scanned. {use_ocr}"
    ),
    BLANK: N_("{path} has no text layer: its pages are scanned pictures, or blank. {use_ocr}"),
}

logger = logging.getLogger(__name__)


def read_pdf(path: Path, password: str | None) -> dict[int, str]:
    """Return the text of each page that has some, by page number from 0."""
    head, tail = _both_ends(path)
    if b"%PDF-" not in head and b"%%EOF" not in tail:
        is_html = any(tag in head.lower() for tag in (b"<html", b"<!doctype html", b"<body"))
        fault = (
            _("{path} is a web page (HTML), not a PDF.").format(path=path)
            if is_html
            else _("{path} is not a PDF, whatever its name says.").format(path=path)
        )
        raise CourseError(_("{fault} Download or export it again as a PDF.").format(fault=fault))

    damaged = CourseError(
        _("{path} is truncated or damaged. Download or copy it again.").format(path=path)
    )
    try:
        with _quiet_library(), pymupdf.open(path, filetype="pdf") as pdf:
            _unlock(pdf, path, password)
            if pdf.page_count > MAX_PAGES:
                raise CourseError(
                    _(
                        "{path} has {page_count:,} pages: the limit is {max_pages:,} a file. Split "
                        "it into parts."
                    ).format(path=path, page_count=pdf.page_count, max_pages=MAX_PAGES)
                )
            pages = with_progress(range(pdf.page_count), path.name, _("page"))
            read = [_read_page(pdf, number) for number in pages]
            is_cut = pdf.is_repaired and b"%%EOF" not in tail
            is_faulty = pdf.is_repaired or "error" in pymupdf.TOOLS.mupdf_warnings()
    except LIBRARY_ERRORS as error:
        raise damaged from error

    faults = {fault for _text, fault in read}
    # Many whole files need a harmless repair. One that also lacks its end may have lost pages.
    if (is_cut and faults & {BLANK, BROKEN}) or faults <= {BROKEN}:
        raise damaged
    if faults <= {*REFUSALS, BROKEN}:
        refusal = next(REFUSALS[each] for each in REFUSALS if each in faults)
        raise CourseError(_(refusal).format(path=path, use_ocr=_(USE_OCR)))
    if is_faulty:
        logger.warning(
            _("{path} is damaged in places. Check that none of its text is missing.").format(
                path=path
            )
        )
    for fault in sorted(faults - {""}):
        numbers = [str(number) for number, (_, its) in enumerate(read, 1) if its == fault]
        where = ngettext("page {numbers}", "pages {numbers}", len(numbers))
        logger.warning(_(fault).format(path=path, pages=where.format(numbers=", ".join(numbers))))
    return {number: text for number, (text, _) in enumerate(read) if text}


def _read_page(pdf: pymupdf.Document, number: int) -> tuple[str, str]:
    """Return a page's text, and what is wrong with it if anything is."""
    try:
        page = pdf[number]
        lines = drawn_lines(page)
        drawn = "".join(line.text for line in lines)
        if not drawn.isascii() and len(UNMAPPED.findall(drawn)) > len(drawn) / 3:
            return "", GARBLED
        if is_hard(page, lines):
            lines = laid_out_lines(page, lines)
        text = tidy(page_text(join_spaced_lines(lines, page.rect.width)))
        if not text.strip():
            return "", BLANK
        if len(drawn) < 150 and len(lines) <= 3 and _is_a_picture(page):
            return text, STAMPED
    except LIBRARY_ERRORS:
        return "", BROKEN
    return text, SPOTTY if "\ufffd" in text else ""


def _is_a_picture(page: pymupdf.Page) -> bool:
    areas = (pymupdf.Rect(image["bbox"]).get_area() for image in page.get_image_info())
    return bool(sum(areas) > 0.6 * page.rect.get_area())


def _both_ends(path: Path) -> tuple[bytes, bytes]:
    with path.open("rb") as file:
        head = file.read(MARKER_ZONE)
        file.seek(max(0, file.seek(0, os.SEEK_END) - MARKER_ZONE))
        return head, file.read()


def _unlock(pdf: pymupdf.Document, path: Path, password: str | None) -> None:
    if not pdf.needs_pass:
        return
    if password is None:
        raise CourseError(
            _('{path} needs a password. Pass it as password="...".').format(path=path)
        )
    if not pdf.authenticate(str(password)):
        raise CourseError(
            _("The password for {path} is wrong. Check it and try again.").format(path=path)
        )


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
