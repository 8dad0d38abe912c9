"""What a build may replace, and what stops it."""

import pytest

from course_utils.errors import CourseError
from tools.site.__main__ import main
from tools.site.addresses import Links
from tools.site.folder import RECORD, publish
from tools.site.outputs import output_html


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def contents(folder):
    files = [path for path in folder.rglob("*") if path.is_file() and path.name != RECORD]
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in files}


def test_an_earlier_site_is_replaced_whole(tmp_path):
    site = tmp_path / "new/site"
    publish(write(tmp_path / "first", {"index.html": "1", "zh/gone.html": "1"}), site)
    write(site, {".DS_Store": ""})
    publish(write(tmp_path / "second", {"index.html": "2"}), site)
    assert contents(site) == {"index.html": "2", ".DS_Store": ""}


@pytest.mark.parametrize("name", ["index.html", "zh/notes.txt", ".git/HEAD", RECORD])
@pytest.mark.parametrize("built_before", [False, True])
def test_other_and_edited_files_are_never_touched(tmp_path, capsys, name, built_before):
    site = tmp_path / "site"
    if built_before:
        publish(write(tmp_path / "draft", {"index.html": "built"}), site)
    before = contents(write(site, {name: "mine"}))
    assert main([str(site)]) == 1
    assert "Nothing was changed" in capsys.readouterr().err
    assert contents(site) == before and (site / name).read_text("utf-8") == "mine"


def test_a_file_is_not_a_folder(tmp_path, capsys):
    assert main([str(write(tmp_path, {"a": ""}) / "a")]) == 1
    assert "is a file" in capsys.readouterr().err


def test_links_lead_to_pages_and_code_is_left_alone():
    links = Links("zh")
    text = (
        "[a](python_primer.ipynb#Async-and-await) [b](../docs/models.md) `c[0](d)` [e](concierge)"
    )
    assert links.rewrite(text, "notebooks/05_streaming.ipynb", "slides/05_streaming") == (
        "[a](../notebooks/python_primer.html#async-and-await) [b](../docs/models.html) `c[0](d)` e"
    )
    with pytest.raises(CourseError, match=r"README\.md links to docs/gone\.md"):
        links.rewrite("[a](docs/gone.md)", "README.md")


def test_printed_text_stays_text():
    assert "<script>" not in output_html({"text": ["<script>a()</script>"]}, "")


@pytest.mark.full
def test_a_warning_stops_the_build(tmp_path):
    from tools.site.generator import generate

    source = write(tmp_path / "source", {"index.md": "# A\n\n![b](gone.png)"})
    with pytest.raises(CourseError, match=r"gone\.png"):
        generate("en", [], source, tmp_path / "site")
