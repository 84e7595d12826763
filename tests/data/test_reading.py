import csv
import gzip
import io
import json
import re
import zipfile
from contextlib import suppress

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from icodle.data import documents, tables
from icodle.data.labels import find_labels, spell_labels
from icodle.data.posts.reading import read_posts
from icodle.data.settings import Columns
from icodle.data.sources import read_source
from icodle.data.spreadsheets import write_csv
from icodle.data.tables import MAX_CHARACTERS
from icodle.errors import IcodleError

TABLE = [
    ["Text", "Labels"],
    ['I’m a "naïve" fool; yes, I am.', " LABELLING "],
    ["None", "None"],
    ["NA", "Mind-reading"],
    ["null", "No Distortion"],
]
CLEAN = [
    (TABLE[1][0], ("labeling",)),
    ("None", ()),
    ("NA", ("jumping_to_conclusions",)),
    ("null", ()),
]
OBJECTS = [dict(zip(TABLE[0], row, strict=True)) for row in TABLE[1:]]


def delimited(rows, separator=","):
    csv.writer(file := io.StringIO(), delimiter=separator).writerows(rows)
    return file.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def read_documents(path):
    return [(post.id, post.text) for post in read_posts(path)]


def labelled(path):
    rows = read_source(str(path), Columns())
    return spell_labels(rows, find_labels(rows))


SAVED = {
    "bom.csv": delimited(TABLE).encode("utf-8-sig"),
    "semicolons.csv": delimited(TABLE, ";").encode("cp1252"),
    "tabs.tsv": delimited(TABLE, "\t"),
    "unicode.txt": delimited(TABLE, "\t").encode("utf-16"),
    "commas.txt": delimited(TABLE),
    "title.csv": delimited([["Entry"], ["Saved by", "Al"], *TABLE[:2], [], ["", ""], *TABLE[2:]]),
    "packed.csv.gz": gzip.compress(delimited(TABLE).encode()),
    "lines.jsonl": "\n\n".join(map(json.dumps, OBJECTS)),
    "array.json": json.dumps(OBJECTS, indent=2),
    "joined.csv": delimited(TABLE[:2]).encode("utf-8-sig")
    + delimited([["labels", "TEXT"], *(row[::-1] for row in TABLE[2:])]).encode("utf-8-sig"),
    "trailing.csv": delimited([TABLE[0], *([*row, ""] for row in TABLE[1:])]),
    "python.jsonl": "\n".join(json.dumps(each | {"age": float("nan")}) for each in OBJECTS),
    "title.xlsx": workbook(notes=[["Read me"]], data=[["My thoughts"], [], *TABLE]),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(write, name):
    path = write(name, SAVED[name])
    assert [(row.text, row.labels) for row in labelled(path)] == CLEAN
    assert [text for _, text in read_documents(path)] == [text for text, _ in CLEAN]


def test_parquet_reads_like_csv(tmp_path):
    import polars as pl

    pl.DataFrame(OBJECTS).write_parquet(path := tmp_path / "a.parquet")
    assert [(row.text, row.labels) for row in labelled(path)] == CLEAN


def test_a_workbook_that_understates_its_size_is_read_whole(tmp_path):
    old = zipfile.ZipFile(io.BytesIO(workbook(data=TABLE)))
    with zipfile.ZipFile(path := tmp_path / "a.xlsx", "w") as new:
        for name in old.namelist():
            new.writestr(
                name, re.sub(rb'dimension ref=".*?"', b'dimension ref="A1:A1"', old.read(name))
            )
    assert len(labelled(path)) == len(CLEAN)


def test_a_merged_cell_fills_its_rows_and_a_hidden_sheet_is_left_out(tmp_path):
    rows = [[None, "user", "text"], [None, "ann", "a"], [None, None, "b"], [None, "bo", "c"]]
    book = openpyxl.load_workbook(io.BytesIO(workbook(data=[[], *rows], old=TABLE)))
    book["data"].merge_cells("B3:B4")
    book["data"].merge_cells("C5:C6")
    book["data"]["D6"] = "a note"
    book["old"].sheet_state = "hidden"
    book.save(path := tmp_path / "a.xlsx")
    read = [(row.number, row.group, row.text) for row in read_source(str(path), Columns())]
    assert read == [(3, "ann", "a"), (4, "ann", "b"), (5, "bo", "c")]


def test_a_damaged_parquet_file_never_gives_only_some_of_its_rows(write):
    import polars as pl

    table = pl.DataFrame({"text": ["a"] * 3_001})
    table.write_parquet(file := io.BytesIO(), row_group_size=1_000, compression="uncompressed")
    whole = file.getvalue()
    # The first three lose rows with no error from the reader, and the last aborts its process.
    for position, byte in ((122, b"\x02"), (130, b"\x02"), (324, b"\x02"), (153, b"\x7f")):
        path = write("a.parquet", whole[:position] + byte + whole[position + 1 :])
        with suppress(IcodleError):
            assert len(list(tables.read_table(path))) == len(table)


def test_sheets_can_be_parts_and_their_rows_have_different_ids(write):
    rows = labelled(write("a.xlsx", workbook(Train=TABLE, Test=TABLE)))
    assert [row.part for row in rows] == ["train"] * 4 + ["test"] * 4
    assert len({row.id for row in rows}) == 8


@pytest.mark.parametrize(
    ("name", "content", "texts"),
    [
        ("a.csv", "id,text\n1,a\u2028b\x85c\n", ["a\u2028b\x85c"]),
        ("a.jsonl", '{"text": "a\u2028b\x85c"}\n', ["a\u2028b\x85c"]),
        ("a.csv", "entry,content\n1,Hi\n2,5\n", ["Hi", "5"]),
        ("a.jsonl", '{"text": "cut \\ud83d"}', ["cut ?"]),
        ("a.csv", "text\nWell, no.\n", ["Well, no."]),
        ("a.csv", ",text,kind\n0,Hi,comment\n", ["Hi"]),
        ("a.tsv", 'id\ttext\n1\t"Fool," I said\n2\t"Oh\n', ['"Fool," I said', '"Oh']),
        ("a.tsv", 'id\ttext\n1\t"Oh\n2\tHi\n3\tSo"\n', ['"Oh', "Hi", 'So"']),
        ("a.csv", 'id,text\n1,"Dear diary,\nToday, I failed"\n', ["Dear diary,\nToday, I failed"]),
        ("a.csv", 'id,text\n1,"I owe\n5,000 pounds"\n', ["I owe\n5,000 pounds"]),
        ("a.csv", 'text,label\n"hi,all\nhelp",x\n', ["hi,all\nhelp"]),
        ("a.csv", "text,label\nTotal 3,1\nTotal,bad\nTotal,2\n", ["Total 3", "Total"]),
        ("a.csv", "id,text,label\n1,Hi,x\nGrand total:,1,1\n", ["Hi"]),
        ("a.txt", "Thought, feeling\nSad, so I left", ["Thought, feeling\nSad, so I left"]),
    ],
)
def test_rows_are_neither_split_nor_joined(write, name, content, texts):
    assert [text for _, text in read_documents(write(name, content))] == texts


@pytest.mark.parametrize(
    ("content", "labels"),
    [
        (
            "text,labels\na,\"['Labeling', 'blame']\"\nb,[]\nc,",
            [("labeling", "personalization"), ()],
        ),
        ('text,labels\na,"blame, labeling"', [("personalization", "labeling")]),
        ("text,labeling,blame\na,1.0,0\nb,0,0\nc,,", [("labeling",), ()]),
        ("text,label\na,café\nb,cafe\u0301\nc,café", [("café",)] * 3),
        ("text,labels\na,['x' 'y']\nb,\"('y',)\"\nc,#N/A", [("x", "y"), ("y",)]),
        ("text,labels\na,\"{'x': 0, 'y': 1.0}\"\nb,y\u200b\nc,y", [("y",)] * 3),
        ("text,votes\na,blame;labeling;labeling", [("labeling",)]),
        ("text,label,votes\na,yes,12\nb,NA,3\nc,null,0", [("yes",), ("NA",), ("null",)]),
    ],
)
def test_labels_may_be_lists_columns_or_votes(write, content, labels):
    assert [row.labels for row in labelled(write("a.csv", content))] == labels


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("a.txt", "__label__a __label__b some text"),
        ("a.txt", "__label__a , __label__b , some text"),
        ("a.txt", "__label__a, __label__b some text"),
        ("a.txt", "__label__a,__label__b\tsome text"),
        ("a.tsv", "__label__a __label__b\tsome text"),
        ("a.txt", "some text __label__a __label__b"),
    ],
)
def test_fasttext_labels_stay_out_of_the_text(write, name, line):
    [row] = labelled(write(name, f"{line}\n"))
    assert (row.text, row.labels) == ("some text", ("a", "b"))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "I fail,labeling\nHi,comment\nSo,none\n", "no header"),
        ("a.csv", "text,labels\n", "no rows"),
        ("a.csv", "", "no rows"),
        ("a.csv", "text,labels\nWell, no,none\n", "row 2: 3 cells"),
        ("a.csv", 'text,labels\n"Oh,none\nHi,none\n', "quotation mark"),
        ("a.csv", 'id,text\n1,"Oh\n2,Hi, you\n3,5 foot 9"\n4,So\n', "line 2: .* on line 4"),
        ("a.csv", 'text,label\nHi,x\n"Oh,x\n5 foot 9",y\n', "line 3: .* on line 4"),
        ("a.csv", 'user,text\nann,"Oh\nbo,Hi\ncy,5 foot 9"\n', "line 2: .* on line 4"),
        ("a.csv", 'date,text,label\n2024-01-01,"Oh,x\n2024-01-02,9",y\n', "line 2: .* on line 3"),
        ("a.csv", "text,label,note\na,b,\nWell, no,b,\nc,b,\n", "row 3: 4 cells"),
        ("a.json", '{"text": {"0": "a", "1": "b"}}', 'orient="records"'),
        ("a.json", '[\n{"text": "a"}\n{"text": "b"}]', "line 3: not valid JSON"),
        ("a.jsonl", '{"text": "a", "labels": [0, 1, 0]}', "names of labels"),
        ("a.csv", "text,Text\na,b\n", "two columns"),
        ("a.csv", "text,label,split\na,b,final\n", "row 2: the split"),
        ("a.csv", "text,labeling,blame\na,2,0\n", "takes 1 or 0"),
        ("a.csv", "text,label\na,blame\nb,labeling\nc,labelin\n", 'row 4.*mean "labeling"'),
        ("a.jsonl", '{"text": "a"}\n{"text": \n', "line 2"),
        ("a.xlsx", "text\n", "not a readable workbook"),
        ("a.parquet", "text\n", "not a readable Parquet"),
    ],
)
def test_a_faulty_table_names_the_cause(write, name, content, cause):
    with pytest.raises(IcodleError, match=cause):
        labelled(write(name, content))


def test_a_line_is_read_up_to_the_limit_and_refused_past_it(write):
    text = "a" * (MAX_CHARACTERS - 1)
    assert list(read_documents(write("a.csv", f"text\n{text}\n"))) == [("2", text)]
    with pytest.raises(IcodleError, match="line 2: this line is over 5,000,000"):
        list(read_documents(write("a.csv", f"text\n{text}aaa\n")))


@pytest.mark.parametrize(
    ("module", "limit", "name"),
    [
        (tables, "MAX_COLUMNS", "bom.csv"),
        (tables, "MAX_JSON_CHARACTERS", "array.json"),
    ],
)
def test_a_table_past_a_limit_is_refused(write, monkeypatch, module, limit, name):
    monkeypatch.setattr(module, limit, 1)
    with pytest.raises(IcodleError, match=r"over 1 \w+, which is the limit"):
        labelled(write(name, SAVED[name]))


def test_a_row_of_many_lines_has_the_same_limit_as_one_line(write):
    cells = ",".join([f'"{"a" * 999_999}\n"'] * 5)
    with pytest.raises(IcodleError, match=r"line 2: .* over 5,000,000"):
        list(read_documents(write("a.csv", f"text,a,b,c,d\n{cells}")))


def test_a_huge_text_file_streams_in_pieces_that_lose_nothing(write):
    text = "I went for a walk. It rained.\n\n" * 200_000
    pieces = list(read_documents(write("a.txt", text)))
    assert "".join(piece for _, piece in pieces) == text
    assert all(p.endswith("\n\n") and len(p) <= documents.PIECE_CHARACTERS for _, p in pieces)
    assert pieces[1][0] == f"a.txt+{len(pieces[0][1])}"


def test_a_formula_stays_text_in_csv_output(tmp_path):
    write_csv(path := tmp_path / "a.csv", ["text", "n"], [["=1+1", -1], ["<script>", 2]])
    assert path.read_text().splitlines() == ["text,n", "'=1+1,-1", "<script>,2"]


TEXTS = st.text(st.sampled_from('ab ,;\t|"\r\n\u2028é😀')).map(lambda text: f"<{text}")


@given(st.lists(TEXTS, min_size=1), st.sampled_from(",;\t|"))
def test_what_a_csv_writer_wrote_comes_back(tmp_path_factory, texts, separator):
    path = tmp_path_factory.getbasetemp() / "round-trip.csv"
    path.write_bytes(delimited([("id", "text"), *enumerate(texts)], separator).encode())
    assert [text for _, text in read_documents(path)] == texts


FUZZED = SAVED | {
    "rich.jsonl": '{"text": "abc", "labels": ["blame"], "votes": {"none": 2}, "span": [0, 2]}'
}
EDITS = st.tuples(st.floats(0, 1), st.integers(0, 4), st.binary(max_size=3) | TEXTS.map(str.encode))


@settings(max_examples=400)
@given(st.sampled_from(list(FUZZED)), st.lists(EDITS, min_size=1, max_size=3))
def test_a_damaged_file_is_read_or_refused_and_never_crashes(tmp_path_factory, name, edits):
    content = FUZZED[name]
    content = bytearray(content.encode() if isinstance(content, str) else content)
    for where, length, new in edits:
        start = int(where * len(content))
        content[start : start + length] = new
    (path := tmp_path_factory.getbasetemp() / name).write_bytes(content)
    with suppress(IcodleError):
        list(read_documents(path))
    with suppress(IcodleError):
        labelled(path)


@pytest.mark.parametrize(
    ("name", "rows", "classes"),
    [
        ("therapist_qa/Annotated_data.csv", 1_321, 10),
        ("kim2014/TREC.train.all", 5_452, 6),
        ("kim2014/rt-polarity.all", 10_662, 2),
        ("screening/komati.xlsx", 9_083, 2),
        ("screening/dreaddit.csv", 2_838, 2),
        ("screening/cssrs_users.csv", 9_127, 5),
    ],
)
def test_published_files_are_read_as_they_are(shared, name, rows, classes):
    found = labelled(shared / "data" / name)
    assert (len(found), len(find_labels(found).classes)) == (rows, classes)


def test_patternreframe_gives_thoughts_with_votes_and_reframes_without(shared):
    rows = labelled(shared / "data/patternreframe/valid.txt.gz")
    thoughts = [row for row in rows if row.labels]
    assert len(thoughts) == 961 < len(rows) - 961
    assert all(row.votes and row.group for row in thoughts)


@pytest.mark.parametrize("heading", ["patient_id", "Client", "username", "ParticipantID"])
def test_training_finds_the_writer_as_trends_does_and_not_in_the_arm(write, heading):
    path = write("a.csv", f"group,{heading},text\narm,Ann,a\narm,Bo,b\n")
    assert [row.group for row in read_source(str(path), Columns())] == ["ann", "bo"]
    assert [passage.group for passage in documents.read_passages(path)] == ["ann", "bo"]


@pytest.mark.parametrize("name", ["bom.csv", "title.csv", "lines.jsonl", "title.xlsx", "two.xlsx"])
def test_analyze_and_reports_give_a_row_the_same_number(write, name):
    path = write(name, SAVED.get(name) or workbook(a=TABLE, b=TABLE))
    assert [f"{name}:{id}" for id, _ in read_documents(path)] == [row.id for row in labelled(path)]
