"""A forum post without its links, Markdown and HTML."""

import html
import re

_ALPHANUMERIC = r"[^\W_]"
_RULES = [
    (re.compile(pattern, re.IGNORECASE | re.MULTILINE), replacement)
    for pattern, replacement in (
        (r"!?\[([^\[\]]*)\]\((?:[^()\n]|\([^()\n]*\))*\)", r"\1"),
        # Only what is plainly a tag: "<3" and "a<b and c>d" are the writer's words.
        (r"</?[a-z][a-z0-9]*(?: [\w-]+=[^<>]*| ?/)?>", " "),
        (r"<?\b(?:https?://|www\.)\S+", " "),
        (r">!|!<|~~|`|\u200b", ""),
        (r"^[ \t]*(?:#{1,6} |>+|[-*+] |-{3,}$)", ""),
        (rf"(?<!{_ALPHANUMERIC})[*_]{{1,3}}|[*_]{{1,3}}(?!{_ALPHANUMERIC})", ""),
    )
]


def plain_text(post: str) -> str:
    """The words that a reader would see, on one line, with broken quotes mended."""
    import ftfy

    # Reddit's exports escape what was already escaped.
    post = ftfy.fix_text(html.unescape(html.unescape(post)), unescape_html=False)
    for pattern, replacement in _RULES:
        post = pattern.sub(replacement, post)
    return " ".join(post.split())
