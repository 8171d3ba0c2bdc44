"""Small helpers for writing HTML into a notebook or a static page."""

import html
import os


def is_still() -> bool:
    """Whether the notebook is being run for a static page, which VIBKIT_STILL=1 asks for."""
    return os.environ.get("VIBKIT_STILL") == "1"


def paragraph(text: str, edge: str = "#bbbbbb") -> str:
    """Return plain text as an HTML paragraph with a coloured edge."""
    style = (
        f"border-left: 4px solid {edge}; padding: 4px 10px; margin: 4px 0; white-space: pre-wrap"
    )
    ignore_maths = "tex2jax_ignore mathjax_ignore"
    return f'<p class="{ignore_maths}" style="{style}">{html.escape(text)}</p>'
