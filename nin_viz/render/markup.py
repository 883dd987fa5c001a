"""HTML in which text is always escaped."""

import json
from collections.abc import Iterable, Sequence

from markupsafe import Markup, escape

Content = str | Iterable["Content"] | None


def tag(selector: str, *children: Content, **attributes: object) -> Markup:
    """`tag("p.note", text, aria_label=...)`. Lists and dicts become JSON; None and False vanish."""
    name, *classes = selector.split(".")
    opening = f'{name} class="{" ".join(classes)}"' if classes else name
    for key, value in attributes.items():
        if value is not None and value is not False:
            text = json.dumps(value) if isinstance(value, list | tuple | dict) else value
            opening += f' {key.rstrip("_").replace("_", "-")}="{escape(text)}"'
    return Markup(
        f"<{opening}>" if name in ("img", "input") else f"<{opening}>{joined(children)}</{name}>"
    )


def joined(content: Content) -> Markup:
    if content is None or isinstance(content, str):
        return escape(content or "")
    return Markup("".join(map(joined, content)))


def table(heads: Iterable[str], rows: Iterable[Sequence[str]]) -> Markup:
    """Each row starts with its own heading."""
    body = (tag("tr", tag("th", row[0]), (tag("td", cell) for cell in row[1:])) for row in rows)
    head = tag("tr", (tag("th", text) for text in heads))
    return tag("table.figures", tag("thead", head), tag("tbody", body))
