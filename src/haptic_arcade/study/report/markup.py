"""The page's few kinds of element. Each takes plain text, and escapes it."""

import base64
from collections.abc import Iterable, Sequence
from html import escape


def element(tag: str, text: object, attributes: str = "") -> str:
    return f"<{tag}{' ' * bool(attributes)}{attributes}>{escape(str(text))}</{tag}>"


def bullets(lines: Iterable[str], kind: str = "") -> str:
    items = "".join(element("li", line) for line in lines)
    return items and f'<ul class="{kind}">{items}</ul>'


def table(caption: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """The first cell of a row is its heading. A table with no rows is left out."""
    head = "".join(element("th", column, 'scope="col"') for column in columns)
    body = "\n".join(
        "<tr>"
        + element("th", first, 'scope="row"')
        + "".join(element("td", c) for c in rest)
        + "</tr>"
        for first, *rest in rows
    )
    return body and (
        f'<div class="scroll" role="group" tabindex="0" aria-label="{escape(caption)}"><table>'
        f"{element('caption', caption)}<thead><tr>{head}</tr></thead><tbody>{body}</tbody>"
        "</table></div>"
    )


def figure(svg: bytes, description: str, caption: str) -> str:
    source = "data:image/svg+xml;base64," + base64.b64encode(svg).decode()
    image = f'<img src="{source}" alt="{escape(description)}">'
    return f"<figure>{image}{element('figcaption', caption)}</figure>"


def section(title: str, parts: Iterable[str]) -> str:
    body = "\n".join(filter(None, parts))
    return body and f"<section>{element('h2', title)}\n{body}</section>"
