import io
import zipfile

import pytest

from icodle.data.posts.reading import read_posts

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


@pytest.fixture
def read(write):
    """Each post's speaker, date and text."""

    def read(name, content):
        posts = read_posts(write(name, content))
        return [(post.cell("speaker"), post.cell("date"), post.text) for post in posts]

    return read


@pytest.fixture
def texts(read):
    return lambda name, content: [text for _, _, text in read(name, content)]


@pytest.fixture(scope="session")
def docx():
    """A Word file of these paragraphs. One that starts with "<" is XML, and with "#" a heading."""

    def paragraph(text):
        style = '<w:pPr><w:pStyle w:val="Heading1"/></w:pPr>' * text.startswith("#")
        run = f'<w:r><w:t xml:space="preserve">{text.lstrip("# ")}</w:t></w:r>'
        return text if text.startswith("<") else f"<w:p>{style}{run}</w:p>"

    def make(*paragraphs):
        body = f"<w:body>{''.join(map(paragraph, paragraphs))}</w:body>"
        with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            part = zipfile.ZipInfo("word/document.xml")
            archive.writestr(part, f'<w:document xmlns:w="{WORD}">{body}</w:document>')
        return content.getvalue()

    return make
