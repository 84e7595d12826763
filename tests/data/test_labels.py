import pytest

from icodle.data.labels import find_labels, spell_labels
from icodle.data.rows import Row
from icodle.errors import IcodleError


def read(written, classes=()):
    rows = [Row("", "", (name,)) for name in written]
    labels = find_labels(rows, classes)
    return labels, [row.labels[0] for row in spell_labels(rows, labels)]


def test_declared_classes_stay_apart_and_are_still_distortions():
    declared = ["Mind reading", "Fortune telling", "Blaming", "Personalizing"]
    labels, spelt = read([name.upper() for name in declared], declared)
    assert list(labels.names) == spelt == declared
    assert labels.are_forms


def test_a_declared_form_takes_its_other_spellings_and_keeps_its_place():
    declared = ["envy", "Labelling", "Catastrophizing"]
    labels, spelt = read(["Envy", "name-calling", "magnification"], declared)
    assert list(labels.names) == spelt == ["envy", "labeling", "Catastrophizing"]


@pytest.mark.parametrize("written", [["blame", "praise"], ["blame", "praise", "blame", "Blame"]])
def test_a_label_that_happens_to_name_a_form_is_the_users_own(written):
    labels, spelt = read(written)
    assert labels.names == ("blame", "praise") and not labels.are_forms
    assert spelt == [name.lower() for name in written]


def test_an_audit_keeps_a_models_own_labels_apart(write, data_command):
    sheet = "text,label,correct\na,Mind reading,Fortune telling\nb,Fortune telling,yes\n"
    lines = data_command("audit", write("audit.csv", sheet)).splitlines()[1:]
    assert [line.split()[:4] for line in lines] == [
        ["fortune", "telling", "1", "1"],
        ["mind", "reading", "0", "1"],
    ]


def test_declared_classes_of_one_form_take_their_own_other_spellings():
    declared = ["Mind reading", "Fortune telling"]
    assert read(["Fortune-telling", "mind-reading"], declared)[1] == declared[::-1]


def test_a_declared_class_does_not_swallow_another_kind_of_its_form():
    with pytest.raises(IcodleError, match='unknown label "Fortune-telling"'):
        read(["Mind reading", "Fortune-telling"], ["Mind reading", "Labeling"])
