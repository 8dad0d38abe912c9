"""Read a text file in whichever encoding it was saved, and spell its characters one way."""

import codecs
import logging
import re
import unicodedata
from pathlib import Path

from course_utils.errors import CourseError

BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",  # before UTF-16, whose mark it begins with
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# What "ANSI" means on Windows in China, the West, Taiwan, Japan and Russia.
LEGACY_ENCODINGS = ["gb18030", "cp1252", "cp950", "cp932", "cp1251"]

# Ligatures, and the radicals that some PDFs put in place of Chinese characters. Applying NFKC to
# everything would also turn Chinese punctuation into ASCII, and m² into m2.
LOOKALIKES = re.compile("[\u00a0\u2f00-\u2fd5\ufb00-\ufb06]")
INVISIBLE = re.compile("[\x00\u00ad\u200b\ud800-\udfff\ufeff]")
BINARY = re.compile("[\x00-\x06\x0e-\x19]")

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
        raise CourseError(f"{path} is a PDF. Rename it so that it ends in .pdf.")
    text = _decode_unicode(data)
    if text is None and (encoding := _guess_legacy_encoding(data)):
        text = data.decode(encoding)
        logger.warning("Read %s as %s. If it looks garbled, save it as UTF-8.", path, encoding)
    if text is None:
        raise CourseError(
            f"{path} is not text in any usual encoding. Open it in an editor and save it as UTF-8."
        )
    text = tidy(text)
    if not text.strip():
        raise CourseError(f"{path} is empty, apart from white space. Check that it was saved.")
    return text


def _decode(data: bytes, encoding: str) -> str | None:
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        return None
    return None if BINARY.search(text) else text


def _decode_unicode(data: bytes) -> str | None:
    for mark, encoding in BYTE_ORDER_MARKS.items():
        if data.startswith(mark):
            return _decode(data, encoding)
    # Without a mark, UTF-16 gives itself away by the zero beside each space or line end.
    for encoding in ("utf-16-le", "utf-16-be") if b"\x00" in data else ():
        text = _decode(data, encoding)
        if text and (" " in text or "\n" in text):
            return text
    return _decode(data, "utf-8")


def _guess_legacy_encoding(data: bytes) -> str | None:
    from charset_normalizer import from_bytes

    if data.startswith((codecs.BOM_UTF8, *BYTE_ORDER_MARKS)):
        return None  # Unicode, but damaged
    possible = [encoding for encoding in LEGACY_ENCODINGS if _decode(data, encoding)]
    # The detector is at its worst on short files, so the two usual cases do not depend on it.
    # Accents come one or two at a time; Chinese words are longer runs of bytes beyond ASCII.
    if "cp1252" in possible and not re.search(rb"[\x80-\xff]{4}", data):
        return "cp1252"
    best = from_bytes(data, cp_isolation=possible).best() if possible else None
    if _decode(data, "gb2312") and not (best and best.coherence):  # all common characters
        return "gb18030"
    return best.encoding if best else None
