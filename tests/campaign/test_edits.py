import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mechatron.campaign import edits
from tests.table import written_by_a_round

KEYS = st.sampled_from("abc")
VALUES = st.recursive(
    st.none() | st.integers(2, 4), lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner), max_leaves=8
)
DOCUMENTS = st.dictionaries(KEYS, VALUES)


@settings(max_examples=200)
@given(DOCUMENTS, DOCUMENTS)
def test_stored_edits_lead_from_one_state_to_the_other_and_back(before, after):
    stored = [
        edits.Edit(tuple(path), *rest) for path, *rest in json.loads(json.dumps(list(edits.between(before, after))))
    ]
    assert edits.applied(before, stored) == after
    assert edits.applied(after, edits.reverse(stored)) == before
    assert bool(stored) is (before != after)


@pytest.mark.parametrize("other", [{}, {"a": [3]}, {"a": {"b": 2}}, {"a": 2}])
def test_an_edit_is_not_made_to_anything_but_what_it_replaces(other):
    with pytest.raises(ValueError, match="nothing stands at"):
        edits.applied(other, edits.between({"a": [2]}, {"a": [4]}))


def test_a_round_with_ten_times_the_combatants_writes_at_most_fifteen_times_as_much(tmp_path):
    assert written_by_a_round(tmp_path, 60) <= 15 * written_by_a_round(tmp_path, 6)
