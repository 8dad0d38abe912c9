"""Read a text file in whichever encoding it was saved, and spell its characters one way."""

import logging
import re
import unicodedata
from pathlib import Path

from course_utils.errors import CourseError
from course_utils.files import UNICODE, decode
from course_utils.language import _

# Ligatures, and the radicals that some PDFs put in place of Chinese characters. Applying NFKC to
# everything would also turn Chinese punctuation into ASCII, and m² into m2.
LOOKALIKES = re.compile("[\u00a0\u2f00-\u2fd5\ufb00-\ufb06]")
INVISIBLE = re.compile("[\x00\u00ad\u200b\ud800-\udfff\ufeff]")

logger = logging.getLogger(__name__)


def tidy(text: str) -> str:
    """Return the text as a reader would type it, so that a search for a word finds it."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if text.isascii() and "\x00" not in text:
        return text
    text = LOOKALIKES.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    return unicodedata.normalize("NFC", INVISIBLE.sub("", text))


def read_text(path: Path) -> str:
    data = path.read_bytes()
    if data.startswith(b"%PDF-"):
        raise CourseError(
            _("{path} is a PDF. Rename it so that it ends in .pdf.").format(path=path)
        )
    text, encoding = decode(data)
    if encoding not in (None, *UNICODE):
        logger.warning(
            _("Read {path} as {encoding}. If it looks garbled, save it as UTF-8.").format(
                path=path, encoding=encoding
            )
        )
    if encoding is None or ("\ufffd" in text and encoding != "utf-8"):
        raise CourseError(
            _(
                "{path} is not text in any usual encoding. Open it in an editor and save it as "
                "UTF-8."
            ).format(path=path)
        )
    text = tidy(text)
    if not text.strip():
        raise CourseError(
            _("{path} is empty, apart from white space. Check that it was saved.").format(path=path)
        )
    return text
