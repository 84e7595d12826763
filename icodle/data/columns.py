"""The headings that are found without being named, spelt as `column_key` gives them."""

TEXT_COLUMNS = (
    *("text", "sentence", "thought", "automatic thought", "patient question", "entry"),
    *("content", "body", "message", "comment", "post", "review", "tweet", "statement"),
)
ID_COLUMNS = ("id", "id number", "row id")
LABEL_COLUMNS = (
    *("labels", "label", "dominant distortion", "distortions", "distortion", "form", "forms"),
    *("cognitive distortion", "class", "category", "target", "tags", "sentiment"),
)
GROUP_COLUMNS = ("group", "author", "user", "writer", "user id", "author id", "participant")
BESIDE_TEXT = frozenset((*ID_COLUMNS, *LABEL_COLUMNS, *GROUP_COLUMNS, "date"))
"""One of these beside a heading for text shows that a row is a header."""
