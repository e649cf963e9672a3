"""HTML and SVG in which a plain string is always text: only what `tag` returns counts as markup."""

from collections.abc import Iterable, Sequence
from html import escape


class Markup(str):
    """Text that is escaped already."""


def tag(name: str, /, *children: object, **attributes: object) -> Markup:
    """In attribute names `class_` stands for class, and `aria_label` for aria-label."""
    listed = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(_plain(value))}"' for key, value in attributes.items()
    )
    inside = "".join(child if isinstance(child, Markup) else escape(str(child)) for child in children)
    return Markup(f"<{name}{listed}>" + ("" if name in ("meta", "input") else f"{inside}</{name}>"))


def _plain(value: object) -> str:
    return f"{value:.1f}" if isinstance(value, float) else str(value)


def table(header: Sequence[str], rows: Iterable[Markup], **attributes: object) -> Markup:
    head = tag("thead", tag("tr", *(tag("th", name) for name in header)))
    return tag("div", tag("table", head, tag("tbody", *rows), **attributes), class_="scrolls")


def table_row(*cells: object, **attributes: object) -> Markup:
    return tag("tr", *(tag("td", cell) for cell in cells), **attributes)
