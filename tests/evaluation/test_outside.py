import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import icodle
from icodle.data.labels import LabelSet
from icodle.data.rows import Row
from icodle.data.settings import Columns
from icodle.errors import IcodleError
from icodle.evaluation.metrics import measure, scored
from icodle.evaluation.outside import evaluate_file
from icodle.evaluation.predictions import Answers, write_predictions
from icodle.evaluation.translation import evaluate_as_it_is, mismatch, translator

LABELS = LabelSet(("labeling", "should_statements"), has_none=True)
ROWS = [Row("1", "a", ("labeling",)), Row("2", "b", ()), Row("3", "c", ("should_statements",))]
RENAME = Columns(rename={"Name calling": "labeling", "Comparing": None})


def read(path, rows=ROWS):
    return evaluate_file(path, [rows], LABELS, translator(LABELS, RENAME))[0]


@pytest.mark.parametrize(
    "content",
    [
        "id,label\n3,should_statements\n2,none\n9,unheard of\n1,labeling",
        "Answers\n\nID;Label\n1.0;name calling\n2.0;No Distortion\n3.0;Shoulds, Comparing",
        "id,label,predicted\n1,none,labeling\n2,labeling,none\n3,none,should_statements",
        "id,flagged,label\n1,True,labeling\n2,False,\n3,True,should_statements",
        '{"id":1,"label":["Labelling"]}\n{"id":2,"label":[]}\n{"id":3,"label":"Should statements"}',
    ],
)
def test_answers_are_matched_by_id_and_renamed_as_the_data_is(write, content):
    measures = measure(read(write("llm.csv", content)))
    assert measures["accuracy"] == measures["multilabel_micro_f1"] == 1
    assert np.isnan([measures["roc_auc"], measures["calibration_error"]]).all()


def test_a_dropped_label_or_another_form_is_a_wrong_answer(write):
    answers = read(write("llm.csv", "id,label\n1,Mental filter\n2,Comparing\n3,should"))
    assert measure(answers)["accuracy"] == pytest.approx(1 / 3)
    assert "(mental_filter, a dropped label) count as wrong: 2." in mismatch(answers)


@pytest.mark.parametrize(
    ("columns", "cells"),
    [
        ("p_labeling,p_should_statements,p_none", ".6,.2,.2"),
        ("p_labeling,p_should_statements", "60%,20%"),
        ("score,p_Name calling,p_should_statements", '"0,8",.75,.25'),
    ],
)
def test_probabilities_may_leave_out_none_or_share_out_the_score(write, columns, cells):
    path = write("llm.csv", f"id,label,{columns}\n1,labeling,{cells}")
    assert read(path, ROWS[:1]).probabilities[0] == pytest.approx([0.6, 0.2, 0.2])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,label\n1,none\n3,none", 'lacks 1 of the 3 test ids, such as "2"'),
        ("id,label\nr1,none", 'lacks 3 of the 3 test ids, such as "1". Its own ids are like "r1"'),
        ("text,label\na,none", 'no column called "id"'),
        ("id,guess\n1,none", 'no column called "label"'),
        ("id,label\n1,none\n1,labeling", 'row 3: the id "1" has another answer'),
        ("id,label\n1,labeing", 'row 2: unknown label "labeing". Did you mean "labeling"'),
        ("id,label\n1,", "row 2: the label is blank"),
        ("id,label,score\n1,none,80", "a probability from 0 to 1"),
        ("id,label,score\n1,none,.1\n2,none,\n3,none,.1", 'the id "2" lacks scores'),
        ("id,label,score\n1,labeling,.8\n2,none,.9\n3,none,.7", "1 minus the confidence"),
    ],
)
def test_a_mistake_in_the_file_is_named(write, content, message):
    with pytest.raises(IcodleError, match=message):
        read(write("llm.csv", content))


def test_test_rows_that_share_an_id_are_refused(write):
    with pytest.raises(IcodleError, match='several test rows have the id "1"'):
        read(write("llm.csv", "id,label\n1,none"), [ROWS[0], ROWS[0]])


SOME_LABELS = st.lists(st.sampled_from(LABELS.names), unique=True).map(tuple)


@given(st.dictionaries(st.text('a7=-@,;"é', min_size=1), SOME_LABELS, min_size=1))
def test_predictions_csv_reads_back_as_the_same_answers(tmp_path_factory, answers):
    rows = [Row(name, name, ()) for name in answers]
    written = scored(rows, LABELS, list(answers.values()), {}, ())
    path = tmp_path_factory.getbasetemp() / "predictions.csv"
    write_predictions(path, [Answers("llm", "test", written)])
    again = read(path, rows)
    assert (again.answered == written.answered).all()
    assert (again.predicted == written.predicted).all()


def test_a_models_form_goes_where_its_narrower_names_were_renamed():
    model, texts = icodle.load("fast"), ["She thinks that I am boring.", "I will fail."]
    columns = Columns(rename={"Mind reading": "guessing", "Fortune-telling": "guessing"})
    labels, rows = LabelSet(("guessing",), True), [Row(t, t, ("guessing",)) for t in texts]
    outputs = model.predict(texts)
    own = outputs["probabilities"][:, model.labels.index("jumping_to_conclusions")]
    answers = evaluate_as_it_is(model, rows, labels, columns)
    assert answers.probabilities[:, 0] == pytest.approx(outputs["score"] * own)
    assert evaluate_as_it_is(model, rows, labels, Columns()) is None
