import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_snowball.arrays import best_in_group, first_of_each, group_max, group_sum, number_rows

VALUES, GROUPS = np.array([0.2, 0.9, 0.5, 0.4]), np.array([0, 0, 2, 2])
ROWS = st.lists(st.tuples(*[st.sampled_from([0, 1, 2, 2**31 - 1])] * 3), max_size=20)


def test_an_empty_group_has_a_maximum_and_a_sum_of_zero():
    assert group_max(VALUES, GROUPS, 4).tolist() == [0.9, 0, 0.5, 0]
    assert group_sum(VALUES, GROUPS, 4).tolist() == [1.1, 0, 0.9, 0]


def test_the_best_of_a_group_is_chosen_among_the_given_indices():
    assert best_in_group(VALUES, GROUPS, 3, np.array([0, 2, 3])).tolist() == [0, -1, 2]
    assert best_in_group(VALUES, GROUPS, 3, np.array([], dtype=int)).tolist() == [-1, -1, -1]


@settings(derandomize=True, max_examples=50, deadline=None)
@given(ROWS)
def test_rows_are_numbered_in_sorted_order_and_found_where_they_first_stand(rows):
    array = np.array(rows, dtype=np.int32).reshape(-1, 3)

    distinct, numbers = number_rows(array)

    assert list(map(tuple, distinct.tolist())) == sorted(set(rows))
    assert (distinct[numbers] == array).all()
    assert first_of_each(*array.T).tolist() == sorted(map(rows.index, set(rows)))
