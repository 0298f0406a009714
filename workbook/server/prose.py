"""A notebook's Markdown: what it begins with, and how it is drawn."""

import re
import textwrap
from collections.abc import Iterable

from markdown_it import MarkdownIt
from markupsafe import Markup
from nbconvert.filters.markdown_mistune import IPythonRenderer
from voila.exporter import VoilaMarkdownRenderer

_TITLE_LETTERS, _ABOUT_LETTERS = 200, 280
_COMMENT = re.compile(r"<!--.*?(-->|$)", re.DOTALL)
_MARKDOWN = MarkdownIt("commonmark").enable("table")


def opening(cells: Iterable[str]) -> tuple[str, str]:
    """Return the first heading and the first paragraph of these Markdown cells, as plain text."""
    found = {"h": "", "p": ""}
    for source in cells:
        for tag, html in re.findall(r"<(h\d|p)\b[^>]*>(.*?)</\1>", _COMMENT.sub("", _MARKDOWN.render(source)), re.S):
            found[tag[0]] = found[tag[0]] or Markup(html).striptags()
        if all(found.values()):
            break
    return found["h"][:_TITLE_LETTERS], textwrap.shorten(found["p"], _ABOUT_LETTERS, placeholder="…")


def folded(code: str) -> str:
    """Return Markdown that shows this code to a reader who asks for it."""
    fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", code))])
    return f'<details class="source"><summary>Show the code</summary>\n\n{fence}python\n{code}\n{fence}\n\n</details>'


class Renderer(VoilaMarkdownRenderer):
    """Voilà's own would put into the page any file that a picture names, and the author's comments too."""

    def __init__(self, attachments: dict[str, dict[str, str]], **options: object) -> None:
        pictures = {
            name: {kind: "".join(data) for kind, data in kinds.items()} for name, kinds in attachments.items() if kinds
        }
        super().__init__(attachments=pictures, **options)

    def image(self, text: str, url: str, title: str | None = None) -> str:
        """Draw a picture that the page holds. Any other is left out, and its description takes its place."""
        if url.startswith("data:") or url in (f"attachment:{name}" for name in self.attachments):
            return IPythonRenderer.image(self, text, url, title)
        return f'<span class="muted">{text}</span>'

    def block_html(self, html: str) -> str:
        return _COMMENT.sub("", super().block_html(html))

    def inline_html(self, html: str) -> str:
        return _COMMENT.sub("", super().inline_html(html))
