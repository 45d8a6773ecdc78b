"""Turning text into HTML that shows exactly that text."""

import html
import re


def as_text(value: object) -> str:
    """Escape a value so that neither a browser nor MathJax reads anything into it.

    MathJax does not match a delimiter across tags, so each one gets a tag of its own.
    """
    return re.sub(r"[$\\]", r"<span>\g<0></span>", html.escape(str(value)))
