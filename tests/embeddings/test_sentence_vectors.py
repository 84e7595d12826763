import json
import pickle

import numpy as np
import polars
import pytest

import icodle
from icodle.embeddings.sentence_vectors import read_sentence_vectors
from icodle.errors import IcodleError

VECTORS = {"One, two.": [1, 0.5, -2e-3], "Three\nfour": [0, 1, 2]}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "a.jsonl",
            "".join(json.dumps({"text": t, "vector": v}) + "\n" for t, v in VECTORS.items()),
        ),
        ("a.csv", 'Text,Embedding\n"One, two.","[1, 0.5, -0.002]"\n\n"Three\r\nfour ","[0,1,2]"\n'),
        ("a.csv", 'text;vector\nOne, two.;[ 1.   0.5 -2e-03]\nThree four;"[0. 1.\n 2.]"\n'),
        ("a.csv", ',text,0,1,2\n0,"One, two.",1,.5,-.002\n1,Three four,0,1,2\n'),
        (
            "a.tsv",
            "Unnamed: 0\tv10\ttext\tv8\tv9\n0\t-.002\tOne, two.\t1\t.5\n1\t2\tThree four\t0\t1\n",
        ),
    ],
)
def test_a_table_is_read_however_it_was_saved(write, name, content):
    found = read_sentence_vectors(write(name, content)).lookup(list(VECTORS))
    np.testing.assert_allclose(found, list(VECTORS.values()))


def test_a_parquet_column_of_lists_is_read(tmp_path):
    columns = {"text": list(VECTORS), "vector": np.array(list(VECTORS.values()))}
    polars.DataFrame(columns).write_parquet(tmp_path / "a.parquet")
    found = read_sentence_vectors(tmp_path / "a.parquet").lookup(list(VECTORS))
    np.testing.assert_allclose(found, columns["vector"])


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ("text,vector\na,[1 2 ... 9]\n", "row 2: the vector is not a whole list"),
        ("text,vector\na,[1 nan]\n", "row 2: the vector is not a whole list"),
        ("text,v0,v1\na,1,\n", "row 2: the vector is not a whole list"),
        ("text,vector\na,1 2\nb,1 2 3\n", "row 3: 3 numbers, but the rows above have 2"),
        ("text,label\na,b\n", 'no column called "vector"'),
        ("text,vector\n", "no rows"),
    ],
)
def test_a_faulty_table_is_refused_with_the_cause(write, content, problem):
    with pytest.raises(IcodleError, match=problem):
        read_sentence_vectors(write("a.csv", content))


def table(rows):
    return "text,vector\n" + "".join(f"{text},{a} {b}\n" for text, (a, b) in rows.items())


@pytest.fixture
def study(write):
    """Only the vectors tell the labels apart, and each text has two sentences."""
    labels = {f"Entry {n * 7919} here. It is private.": n % 2 for n in range(60)}
    rows = [f"{text},{('none', 'labeling')[label]}" for text, label in labels.items()]
    write("rows.csv", "\n".join(["text,label", *rows]))
    write("vectors.csv", table({text: (label, len(text)) for text, label in labels.items()}))
    sections = "data: {train: rows.csv, split_by: row}", "embedding: {source: vectors.csv}"
    return write("study.yaml", "\n".join([*sections, "model: {type: logistic, c: 1}"]))


def test_a_model_learns_from_the_vectors_and_keeps_none_of_them(study, write, tmp_path):
    folder = tmp_path / "models/study"
    icodle.train(study, folder)
    assert json.loads((folder / "metrics.json").read_bytes())["test"]["accuracy"] == 1
    with pytest.raises(IcodleError, match="no vector for 1 of 1 texts"):
        icodle.load(folder).predict(["A new one."])

    write("vectors.csv", table({"A new one.": (1, 32), "Another.": (0, 32)}))
    model = icodle.load(folder)
    high, low = model.predict(["A new one.", "Another."])["score"]
    assert high > 0.8 > 0.2 > low
    with pytest.raises(IcodleError, match="no vector"):
        model.predict(["Entry 0 here. It is private."])
    with pytest.raises(IcodleError, match="needs a table of vectors"):
        pickle.loads(pickle.dumps(model)).predict(["Another."])

    write("vectors.csv", "text,vector\nAnother.,1 2 3\n")
    with pytest.raises(
        IcodleError, match="have 3 numbers, but the model was trained on vectors of 2"
    ):
        icodle.load(folder).predict(["Another."])


def test_a_comparison_has_a_row_for_the_table_with_no_speed(study, tmp_path):
    icodle.compare(study, tmp_path / "out")
    row = polars.read_csv(tmp_path / "out/results.csv").row(
        by_predicate=polars.col("name") == "logistic", named=True
    )
    assert (row["accuracy"], row["texts_per_second"]) == (1, None)


def test_rows_that_the_table_lacks_are_named_by_id_before_training(study, write, tmp_path):
    lines = (tmp_path / "vectors.csv").read_text().splitlines()
    write("vectors.csv", "\n".join(lines[:-1]))
    with pytest.raises(IcodleError, match=r"1 of the 60 rows .* The first is rows.csv:61\."):
        icodle.train(study, tmp_path / "model")


def test_a_network_is_refused_a_table_of_sentences(study, tmp_path):
    with pytest.raises(IcodleError, match="has none for words"):
        icodle.train(study, tmp_path / "model", changes=["model={type: lstm}"])
