import pytest

from icodle.forms import FORMS, display_name, find_form


@pytest.mark.parametrize(
    ("spelling", "key"),
    [
        ("Labelling", "labeling"),
        (" LABELING ", "labeling"),
        ("Mind-reading", "jumping_to_conclusions"),
        ("fortune telling", "jumping_to_conclusions"),
        ("Catastrophising", "magnification"),
        ("Magnification & minimisation", "magnification"),
        ("Over-generalisation", "overgeneralization"),
        ("Black and white thinking", "all_or_nothing"),
        ("ｌａｂｅｌｉｎｇ", "labeling"),
        ("blame", "personalization"),
        ("none", None),
        ("", None),
    ],
)
def test_a_form_is_found_as_people_spell_it(spelling, key):
    assert find_form(spelling) == key


def test_no_spelling_belongs_to_two_of_the_ten_forms():
    assert len(FORMS) == 10
    for form in FORMS.values():
        assert {find_form(name) for name in (form.key, form.name, *form.aliases)} == {form.key}


def test_other_labels_are_shown_as_they_are():
    assert [*map(display_name, ["mental_filter", "my_own"])] == ["Mental filter", "my_own"]
