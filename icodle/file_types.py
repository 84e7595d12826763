"""The types of file that icodle reads, and what to do about the others."""

from pathlib import Path

from icodle.errors import IcodleError

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
PARQUET = (".parquet", ".pq")
TABLES = (".csv", ".tsv", ".jsonl", *PARQUET)
"""Those that are read in a folder."""
MARKDOWN = (".md", ".markdown")
PROSE = (".txt", ".text", *MARKDOWN)
HTML = (".html", ".htm", ".xhtml")
WORD = (".docx", ".docm")
CAPTIONS = (".vtt",)
NOTES = (*PROSE, *HTML, *WORD, *CAPTIONS)

_SAVE_AS = "Open it in Word or LibreOffice, and save it as .docx or plain text."
_RTF = f"an RTF file, not plain text. {_SAVE_AS} TextEdit can do that too."
_PDF = (
    "a PDF. Open it in Word and save it as .docx, or copy its text into a .txt file, or run "
    "pdftotext on it."
)
_OTHERS = {
    ".pdf": _PDF,
    ".rtf": _RTF,
    ".rtfd": _RTF,
    ".pages": "a Pages document. In Pages, choose File > Export To > Word or Plain Text.",
    ".numbers": "a Numbers spreadsheet. In Numbers, choose File > Export To > Excel or CSV.",
    ".doc": f"an old Word file (.doc). {_SAVE_AS}",
    ".odt": f"an OpenDocument text. {_SAVE_AS}",
    ".gdoc": "a link to Google Docs. There, choose File > Download > Microsoft Word.",
    ".one": "a OneNote section. In OneNote, export it as a Word document.",
    ".enex": "an Evernote archive. In Evernote, export the notes as HTML.",
    ".epub": "an EPUB book. Convert it to .docx or plain text, with Calibre or pandoc.",
    ".daylio": "a Daylio backup. In Daylio, export the entries as CSV.",
    ".srt": "a SubRip file of subtitles. Download the transcript as .vtt, or convert it to that.",
    ".zip": "a zip archive. Unzip it, and give the folder or a file from it.",
}
_BY_CONTENT = {
    b"%PDF-": _PDF,
    b"{\\rtf": _RTF,
    b"PK\x03\x04": "a workbook, Word file or zip archive. End its name with .xlsx, .docx or .zip.",
}


def check_type(path: Path) -> None:
    if other := _OTHERS.get(path.suffix.lower()):
        raise IcodleError(f"{path}: this is {other}")


def check_content(place: object, start: bytes) -> None:
    """For a file under another type's name, or a pipe."""
    for signature, other in _BY_CONTENT.items():
        if start.startswith(signature):
            raise IcodleError(f"{place}: this is {other}")
