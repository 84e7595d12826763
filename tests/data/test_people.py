import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from icodle.data.dataset import load_dataset, source_hashes
from icodle.data.people import join_posts, read_histories, split_posts
from icodle.data.settings import Columns, DataSettings
from icodle.data.sources import read_source
from icodle.errors import IcodleError
from icodle.evaluation.overview import left_out


def people(path, text=None):
    if text:
        path.write_text(text, encoding="utf-8")
    rows = read_source(str(path), Columns(unit="person"))
    return {row.group: (split_posts(row.text), row.labels) for row in rows}


def xml(person, *writings):
    each = "<WRITING><TITLE> {} </TITLE><DATE> {} </DATE><INFO>post</INFO><TEXT>{}</TEXT></WRITING>"
    return f"<INDIVIDUAL><ID>{person}</ID>{''.join(each.format(*w) for w in writings)}</INDIVIDUAL>"


@pytest.fixture
def erisk(tmp_path):
    (tmp_path / "chunk2").mkdir()
    (tmp_path / "s1.xml").write_text(
        xml("s1", ("", "2015-03-02 09:00:00", "b &amp; c"), ("T", "2015-03-02 08:00:00", "a"))
    )
    (tmp_path / "chunk2" / "s1_2.xml").write_text(xml("s1", ("", "2016-01-01 00:00:00", "d")))
    (tmp_path / "s2.xml").write_text(xml("s2", ("", "2015-01-01", "é"), ("", "", "")), "utf-16")
    (tmp_path / ".backup").mkdir()
    (tmp_path / ".backup" / "s1.xml").write_text(xml("s1", ("", "2016-01-01", "d")))
    (tmp_path / "._s2.xml").write_bytes(b"\0\5")
    (tmp_path / "risk_golden_truth.txt").write_text("s1\t\t1\r\n\r\ns2 0\r\n")
    return tmp_path


@given(st.lists(st.text("ab \n\u2029"), min_size=1))
def test_a_post_stays_one_post_whatever_it_holds(posts):
    assert split_posts(join_posts(posts)) == [post.replace("\u2029", "\n") for post in posts]


def test_rows_are_gathered_by_user_and_one_label_is_enough(tmp_path):
    table = "group,user,text,label\narm,Ann,a,\narm,bo,b,y\narm,ann,,\narm,ann ,c,x\n"
    assert people(tmp_path / "a.csv", table) == {"ann": (["a", "c"], ("x",)), "bo": (["b"], ("y",))}
    assert [name for name, _ in read_histories(tmp_path / "a.csv")] == ["Ann", "bo"]


@pytest.mark.parametrize(
    "dates",
    [
        ("2024-03-04", "2024-04-03", "2024-04-03 10:00"),
        ("2024-03-04T10:00+09:00", "2024-03-04T09:00Z", "2024-03-05T00:00Z"),
        ("4/3/2024", "3/4/2024", "13/4/2024"),
        ("3/4/24 9:00 AM", "3/4/24 1:00 PM", "4/13/24 1:00 AM"),
        ("31 Dec 2023", "Feb 1st 2024", "2 April 2024"),
        ("4 May 2024 12:30 am", "4 May 2024 9am", "4 May 2024 12 p.m."),
        ("20240304T090000", "20240304T100000+0030", "20240304T090000-0100"),
        ("9", "10", "1700000000.5"),
    ],
)
def test_posts_are_put_in_date_order(tmp_path, dates):
    table = f"user,text,date\nu,c,{dates[2]}\nu,a,{dates[0]}\nu,b,{dates[1]}\n"
    assert people(tmp_path / "a.csv", table)["u"][0] == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("text,label\na,x", 'row 2: .*column called "user"'),
        ("user,text\nu,a\n,b", "row 3: nothing says whose"),
        ("user,text,label\nu,a,x\nu,b,y", "row 3: the label differs from that of row 2"),
        ("user,text,split\nu,a,train\nu,b,test", "row 3: the split differs"),
        ("user,text,date\nu,a,3/4/2024\nu,b,4/3/2024", "row 2.*day or the month"),
        ("user,text,date\nu,a,13/4/2024\nu,b,4/13/2024", "day or the month"),
        ("user,text,date\nu,a,2024-01-01\nu,b,soon", 'row 3: "soon" is not a date'),
        ("user,text,date\nu,a,2024-01-01\nu,b,", "row 3: the date is blank"),
    ],
)
def test_a_fault_in_a_table_is_named(tmp_path, table, message):
    with pytest.raises(IcodleError, match=message):
        people(tmp_path / "a.csv", table)


def test_folds_test_each_person_once_and_whole(tmp_path):
    lines = [f"u{i % 20},post{i},{'xy'[i % 2]}" for i in range(60)]
    (tmp_path / "a.csv").write_text("\n".join(["user,text,label", *lines]))
    tested = []
    for fold in range(4):
        settings = DataSettings(train=str(tmp_path / "a.csv"), unit="person", folds=4, fold=fold)
        dataset = load_dataset(settings)
        rows = [row for part in dataset.parts.values() for row in part]
        assert [len(split_posts(row.text)) for row in rows] == [3] * 20
        assert not any(row.group in row.id for row in rows)
        tested += [row.group for row in dataset.test]
    assert len(tested) == len(set(tested)) == 20


def test_erisk_is_read_from_its_folder_or_its_truth_file(erisk):
    expected = {"s1": (["T\na", "b & c", "d"], ("positive",)), "s2": (["é"], ())}
    assert people(erisk) == people(erisk / "risk_golden_truth.txt") == expected
    assert list(read_histories(erisk / "s2.xml")) == [("s2", "é")]


def test_a_truth_file_may_come_from_a_spreadsheet(erisk):
    expected = people(erisk)
    (erisk / "risk_golden_truth.txt").write_text('subject,label\n"S1",1.0\n"S2","0"\n')
    assert people(erisk) == expected


def test_a_change_to_any_erisk_file_changes_the_hash(erisk):
    before = source_hashes(DataSettings(train=str(erisk)))
    (erisk / "s2.xml").write_text(xml("s2", ("", "2015-01-01", "other")))
    assert source_hashes(DataSettings(train=str(erisk))) != before


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("s2.xml", xml("s2", ("", "", "a & b")), r"s2.xml: not valid XML .*line 1"),
        ("s2.xml", '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "entities"),
        ("s2.xml", "<html/>", "<ID>"),
        ("risk_golden_truth.txt", "s1 1\ns2 maybe", "line 2: expected an ID"),
        ("test_truth.txt", "s1 0", "both 1 and 0"),
    ],
)
def test_a_fault_in_erisk_is_named(erisk, name, content, message):
    (erisk / name).write_text(content)
    with pytest.raises(IcodleError, match=message):
        people(erisk)


@pytest.mark.parametrize("layout", ["server", "download"])
def test_erisk_threads_give_only_the_persons_own_posts(tmp_path, layout):
    writer, date = ("author", "date") if layout == "server" else ("user_id", "created_utc")

    def post(name, day, **fields):
        return {writer: name, date: f"2024-03-0{day} 10:00:00 UTC", **fields}

    def thread(submission, *comments):
        top = (
            submission | {"targetSubject": "s1"}
            if layout == "server"
            else {"submission": submission}
        )
        return top | {"comments": comments}

    threads = [
        thread(post("s1", 3, title="T", body="b"), post("other", 4, body="no")),
        thread(post("other", 1, title="no", body=None), post("s1", 2, body="a")),
    ]
    (tmp_path / "all_combined").mkdir()
    (tmp_path / "all_combined/s1.json").write_text(json.dumps(threads))
    (tmp_path / "notes.json").write_text('{"year": 2025}')
    (tmp_path / "shuffled_ground_truth_labels.txt").write_text("s1\t1\n")
    assert people(tmp_path) == {"s1": (["a", "T\nb"], ("positive",))}
    assert [name for name, _ in read_histories(tmp_path / "all_combined/s1.json")] == ["s1"]


def test_people_with_no_posts_are_counted_for_the_report(erisk):
    (erisk / "risk_golden_truth.txt").write_text("s1 1\ns2 0\ns3 1\n")
    data = DataSettings(**dict.fromkeys(["train", "dev", "test"], str(erisk)))
    assert "who have no posts: 1." in left_out(load_dataset(data), 0)
