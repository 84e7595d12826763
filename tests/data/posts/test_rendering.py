import pytest
from hypothesis import given
from hypothesis import strategies as st

from icodle.data.posts import rendering
from icodle.errors import IcodleError

NOTE = """---
tags: [daily, failure]
# a comment
mood: 3
---
# Tuesday
- [ ] call [[People/Mum|Mum]] ![[photo.png]]
- I am a **loser**, ==really==

```python
# should never fail
kill(self)
```
> [!note] quote
> We had [soup](https://example.org/die) `rm -rf`
"""


def test_a_note_is_read_without_its_front_matter_code_and_marks(texts):
    shown = "Tuesday\n\ncall Mum\n\nI am a loser, really\n\nquote\nWe had soup"
    assert texts("a.md", NOTE) == texts("b.md", NOTE.replace("\n", "\r\n")) == [shown]


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("Soup.\n\n\tI want to die.", "Soup.\n\nI want to die."),
        ("Soup.\n\n    x = kill(self)", "Soup."),
        ("Soup.\n~~~\nI want to die.\n~~~\n", "Soup.\n\nI want to die."),
        ("Soup.\n```\nI want to die.", "Soup.\n\nI want to die."),
        ("Soup.\n```\nI am code\n```", "Soup."),
        ("I don`t want to live, I can`t", "I don't want to live, I can't"),
        ("<I want to die> a<b <3", "<I want to die> a<b <3"),
        ("Soup.\n\n[21:15]: hopeless", "Soup.\n\n[21:15]: hopeless"),
        ("[Soup][1]\n\n[1]: https://example.org", "Soup"),
        ("I <b>fail</b><!-- always --> &amp; so on", "I fail & so on"),
        ("| a | b |\n|---|---|\n| Bus | I fail |", "a\n\nb\n\nBus\n\nI fail"),
    ],
)
def test_markdown_loses_code_but_never_the_writers_words(texts, source, shown):
    assert texts("a.md", source) == [shown]


@given(
    st.lists(
        st.tuples(
            st.sampled_from(["{}", "**{}**", "# {}", "> {}", "- [x] {}", "[{}](a.md)", "\t{}"]),
            st.from_regex(r"[a-z]{1,8}( [a-z]{1,8}){0,3}", fullmatch=True),
        )
    )
)
def test_every_word_of_markdown_is_shown_in_order(blocks):
    shown = rendering.markdown_text("\n\n".join(form.format(words) for form, words in blocks))
    assert shown.replace(rendering.HEADING, "").split() == " ".join(w for _, w in blocks).split()


def test_a_web_page_is_read_as_a_browser_shows_it(read):
    page = """<!DOCTYPE html><title>Export</title><style>p { color: red }</style>
    <h2>5 March 2024</h2><p>I am a
       lo<b>ser</b>&nbsp;&amp; so on<br>Soup<p hidden>No<div style="display: none"><code>No</div>
    </code><script>kill(self)</script><h2><span>Wed 6 March 2024: rain</span></h2>
    <ul><li>One<li>Two</ul><pre><code>never</code></pre><pre>I give\nup</pre>"""
    assert read("a.html", page) == [
        ("", "2024-03-05", "I am a loser & so on\nSoup"),
        ("", "2024-03-06", "rain\n\nOne\n\nTwo\n\nI give\nup"),
    ]


def test_a_word_file_gives_its_entries_as_they_stand_after_tracked_changes(read, docx):
    changed = (
        "<w:p><w:r><w:t>I am a lo</w:t></w:r><w:del><w:r><w:delText>ng</w:delText></w:r></w:del>"
        "<w:ins><w:r><w:t>ser</w:t><w:br/><w:t>Soup</w:t></w:r></w:ins></w:p>"
    )
    table = "<w:tbl><w:tr><w:tc><w:p><w:r><w:t>I fail</w:t></w:r></w:p></w:tc></w:tr></w:tbl>"
    content = docx("# Diary", "# Entry for 5 March 2024", changed, "6 March 2024", table)
    assert read("a.docx", content) == [
        ("", "2024-03-05", "Diary\n\nEntry for 5 March 2024\n\nI am a loser\nSoup"),
        ("", "2024-03-06", "I fail"),
    ]


@given(st.floats(0, 1, exclude_max=True), st.binary(max_size=3))
def test_a_damaged_word_file_is_refused_or_read_whole(tmp_path_factory, docx, where, new):
    content = bytearray(docx("I am a loser."))
    start = int(where * len(content))
    content[start : start + 2] = new
    (path := tmp_path_factory.getbasetemp() / "damaged.docx").write_bytes(content)
    try:
        assert rendering.read_word(path) == "I am a loser."
    except IcodleError as error:
        assert "Word file" in str(error)


@pytest.mark.parametrize("limits", [["MAX_MARKUP", "MAX_WORD_BYTES"], ["MAX_CHARACTERS"]])
def test_a_document_past_a_limit_is_refused(texts, docx, monkeypatch, limits):
    for limit in limits:
        monkeypatch.setattr(rendering, limit, 10)
    for name, content in {"a.docx": docx("I am a loser."), "a.html": "<p>I am a loser."}.items():
        with pytest.raises(IcodleError, match=r"over 10 .*which is the limit"):
            texts(name, content)


def test_a_page_of_unclosed_tags_is_refused(texts):
    with pytest.raises(IcodleError, match="never closed"):
        texts("a.html", "<div>" * 20_001)
