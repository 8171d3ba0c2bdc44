"""Small helpers for writing HTML into a notebook or a static page."""

import html
import os

NO_MATHS = "tex2jax_ignore mathjax_ignore"


def is_still() -> bool:
    """Whether the notebook is being run for a static page, which VIBKIT_STILL=1 asks for."""
    return os.environ.get("VIBKIT_STILL") == "1"


def paragraph(text: str, edge: str = "#bbbbbb") -> str:
    """Return plain text as an HTML paragraph with a coloured edge."""
    style = (
        f"border-left: 4px solid {edge}; padding: 4px 10px; margin: 4px 0; white-space: pre-wrap"
    )
    return f'<p class="{NO_MATHS}" style="{style}">{html.escape(text)}</p>'


def fold(title: str, inside: str, group: str = "") -> str:
    """Return HTML that opens with a click on its plain-text title, and needs no script or kernel.

    Of the folds in one named group, only one is open at a time.
    """
    summary = f'<summary style="cursor: pointer; padding: 3px 0">{html.escape(title)}</summary>'
    opening = f'<details class="{NO_MATHS}" name="{html.escape(group)}" style="margin-left: 14px">'
    return f"{opening}{summary}{inside}</details>"
