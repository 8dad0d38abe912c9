import codecs

import pytest

from course_utils import CourseError, load_documents

MIXED = "# 渡轮 Ferries\n\nThe café opens at 9, 对吗？\n"


def read(tmp_path, data):
    path = tmp_path / "notes.txt"
    path.write_bytes(data)
    [document] = load_documents(path)
    assert document.metadata == {"source": str(path)}
    return document.page_content


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
def test_unicode_reads_the_same_however_it_was_saved(tmp_path, encoding, line_end, caplog):
    assert read(tmp_path, MIXED.replace("\n", line_end).encode(encoding)) == MIXED
    assert not caplog.text


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("gb18030", "退款"),
        ("gb18030", "你好，世界"),
        ("gb18030", "Hotel 北京 costs 300 yuan"),
        ("gb18030", MIXED),
        ("gb18030", "渡轮每天早上六点从北码头出发，成人票价十二元，儿童半价。" * 20),
        ("cp1252", "café"),
        ("cp1252", "naïve résumé"),
        ("cp1252", "informação"),
        ("cp1252", "It’s only €5 for a café au lait – “cheap”."),
        ("cp950", "渡輪每天早上六點從北碼頭出發，成人的票價是十二元，兒童可以買半價票。"),
        ("cp932", "フェリーは毎朝六時に北の港から出発します。大人の運賃は五百円です。"),
        ("cp1251", "Паром отходит от северного причала каждое утро в шесть часов."),
    ],
    ids=lambda value: value if value.isascii() else "text",
)
def test_older_encodings_are_recognised_and_the_guess_is_reported(tmp_path, encoding, text, caplog):
    assert read(tmp_path, text.encode(encoding)) == text
    assert "If it looks garbled" in caplog.text


def test_a_stray_zero_byte_does_not_turn_english_into_chinese(tmp_path):
    text = "Lease notes\n\nThe lease ends on 3 March 2027."
    assert read(tmp_path, f"{text}\0\n".encode()) == f"{text}\n"


def test_lookalike_characters_are_spelt_one_way_and_others_left_alone(tmp_path):
    saved = "o\ufb03ce\u00a0cafe\u0301 can\u00adcel \u2f08，20 m²"
    assert read(tmp_path, saved.encode()) == "office café cancel 人，20 m²"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b" \r\n", "is empty"),
        (codecs.BOM_UTF8, "is empty"),
        (bytes(range(256)), "is not text"),
        (b"PK\x03\x04\x14\x00 word/document.xml", "is not text"),
        (MIXED.encode("utf-16")[:-1], "is not text"),
        (b"%PDF-1.7", "is a PDF"),
    ],
)
def test_what_is_not_text_is_refused(tmp_path, data, cause):
    with pytest.raises(CourseError, match=rf"notes\.txt {cause}"):
        read(tmp_path, data)
