"""HTML in which text is always escaped."""

import html
import json
from collections.abc import Iterable, Sequence

from markupsafe import Markup

type Content = str | Iterable[Content] | None


def tag(selector: str, *children: Content, **attributes: object) -> Markup:
    """`tag("p.note", text, aria_label=...)`. Lists and dicts become JSON; None and False vanish."""
    name, *classes = selector.split(".")
    opening = f'{name} class="{" ".join(classes)}"' if classes else name
    for key, value in attributes.items():
        if value is not None and value is not False:
            text = json.dumps(value) if isinstance(value, list | tuple | dict) else value
            opening += f' {key.replace("_", "-")}="{html.escape(str(text))}"'
    return Markup(
        f"<{opening}>" if name in ("img", "input") else f"<{opening}>{_text(children)}</{name}>"
    )


def joined(content: Content) -> Markup:
    return Markup(_text(content))


def _text(content: Content) -> str:
    # On plain strings: a frame has hundreds of parts, and Markup objects are slow to make.
    if isinstance(content, Markup):
        return content
    if content is None or isinstance(content, str):
        return html.escape(content or "")
    return "".join(map(_text, content))


def table(heads: Iterable[str], rows: Iterable[Sequence[str]]) -> Markup:
    """Each row starts with its own heading."""
    body = (tag("tr", tag("th", row[0]), (tag("td", cell) for cell in row[1:])) for row in rows)
    head = tag("tr", (tag("th", text) for text in heads))
    return tag("table.figures", tag("thead", head), tag("tbody", body))


def listing(code: str, name: str) -> Markup:
    """Code with a button that copies it."""
    return tag("div.listing", tag("pre", code), tag("button", "Copy", aria_label=f"Copy {name}"))
