"""A cell's saved outputs as HTML, for pages and slides alike."""

import re
from base64 import b64decode, b64encode
from collections.abc import Mapping
from html import escape
from io import BytesIO
from typing import Any

from markdown_it import MarkdownIt
from PIL import Image

from course_utils.language import _
from tools.site.templating import render

Output = Mapping[str, Any]
markdown = MarkdownIt("commonmark").enable("table")


def text(value: str | list[str]) -> str:
    """A notebook file may hold a text as a list of its lines."""
    return "".join(value)


def plain(output: Output) -> str:
    return text(output.get("text") or output.get("data", {}).get("text/plain", ""))


def is_picture(output: Output) -> bool:
    return any(kind.startswith("image/") for kind in output.get("data", {}))


def is_graph(output: Output) -> bool:
    return 'class="graph"' in text(output.get("data", {}).get("image/svg+xml", ""))


def is_chat_box(output: Output) -> bool:
    return "course-chat-closed" in text(output.get("data", {}).get("text/html", ""))


def listing(output: Output) -> str:
    """Return the Python source that an output shows, if that is all it is."""
    shown = text(output.get("data", {}).get("text/markdown", "")).strip()
    found = re.fullmatch(r"```python\n(.*)```", shown, re.DOTALL)
    return found[1] if found else ""


def output_html(output: Output, code: str) -> str:
    """Return the richest form of an output of `code`; nothing, for a widget's empty view."""
    data = {kind: text(value) for kind, value in output.get("data", {}).items()}
    if is_chat_box(output):
        return _chat_box()
    if "image/svg+xml" in data:
        return picture(data["image/svg+xml"].encode(), _description(output, code))
    if "image/png" in data:
        return picture(b64decode(data["image/png"]), _description(output, code))
    if "text/html" in data:
        # The search index drops tags, which would join the words on either side.
        return re.sub(r"</div>|<br>", r" \g<0>", data["text/html"])
    if "text/markdown" in data:
        return str(markdown.render(data["text/markdown"]))
    return lines(escape(plain(output), quote=False)) if plain(output).strip() else ""


def lines(html: str) -> str:
    """Preformatted text, with an element for each line so that a slide can end after any."""
    return "<pre>{}</pre>".format(
        "".join(f"<span>{line}\n</span>" for line in html.strip("\n").split("\n"))
    )


def picture(content: bytes, description: str) -> str:
    """An SVG or PNG picture that needs no file of its own."""
    if content.startswith(b"\x89PNG"):
        kind, width = "png", Image.open(BytesIO(content)).width
    else:
        number, unit = re.findall(rb'<svg[^>]*?\swidth="([\d.]+)(pt)?', content)[0]
        kind, width = "svg+xml", round(float(number) * (4 / 3 if unit else 1))
    return (
        f'<img alt="{escape(description)}" style="--width:{width}" '
        f'src="data:image/{kind};base64,{b64encode(content).decode()}">'
    )


def _description(output: Output, code: str) -> str:
    if given := output.get("metadata", {}).get("image/png", {}).get("alt"):
        return str(given)
    words = "; ".join(plain(output).splitlines())
    if is_graph(output):
        return _("A diagram: {arrows}").format(arrows=re.sub(r"-\??->", "→", words))
    if not words.startswith("<"):  # as in <Figure size 580x320>
        return words
    if axes := dict(re.findall(r'([xy])label="([^"]+)"', code)):
        return _("A chart of “{y}” against “{x}”").format(x=axes.get("x"), y=axes.get("y"))
    labels = re.findall(r">([^<]+)</text>", text(output["data"].get("image/svg+xml", "")))
    return _("A drawing with these labels: {labels}").format(labels="; ".join(labels))


def _chat_box() -> str:
    drawing = render(
        "chat_box.svg",
        invitation=_("Type a message and press Enter"),
        send=_("Send"),
        new=_("New thread"),
    )
    description = _("A chat box: a conversation, a field to type in, and a Send button")
    caption = _("This is a picture. Run the lesson in JupyterLab to chat with the graph.")
    return (
        f'<figure class="chat-picture">{picture(drawing.encode(), description)}'
        f"<figcaption>{escape(caption)}</figcaption></figure>"
    )
