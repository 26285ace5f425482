from datetime import date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from xladdin import InputError
from xladdin_generator.tabular.times import read_times

FORMS = {
    "day first": ("%d/%m/%Y", "%d.%m.%y", "%d-%m-%Y"),
    "month first": ("%m/%d/%Y", "%m/%d/%y"),
    "year first": ("%y-%m-%d",),
    None: ("%Y-%m-%d", "%Y/%m/%d", "%d %b %Y", "%d-%b-%y", "%B %d, %Y", "%A, %d %B %Y"),
}


@settings(max_examples=30, derandomize=True)
@given(
    st.lists(st.dates(date(1990, 1, 1), date(2060, 1, 1)), min_size=1, max_size=5, unique=True).map(sorted)
)
def test_dates_come_back_from_every_spelling(dates):
    for order, forms in FORMS.items():
        for form in forms:
            found = read_times("day", [own.strftime(form) for own in dates], order)
            assert [own.date() for own in found] == dates, form


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["10", "9", "1,5"], [10, 9, 1.5]),
        (["5/1/2024", "13/1/2024"], [datetime(2024, 1, 5), datetime(2024, 1, 13)]),
        (["1/5/24", "1/13/24"], [datetime(2024, 1, 5), datetime(2024, 1, 13)]),
        (["13/01/24", "14/01/24"], [datetime(2024, 1, 13), datetime(2024, 1, 14)]),
        (["3 mrt. 2024", "1. Mai 2024"], [datetime(2024, 3, 3), datetime(2024, 5, 1)]),
        (["March 3rd, 2024 2:30 PM"], [datetime(2024, 3, 3, 14, 30)]),
        (["2024-03-03T14:30:00+01:00"], [datetime(2024, 3, 3, 13, 30)]),
        (
            ["Feb 2024", "2023-12", "01/2024"],
            [datetime(2024, 2, 1), datetime(2023, 12, 1), datetime(2024, 1, 1)],
        ),
        (["12.2025", "1.2026"], [datetime(2025, 12, 1), datetime(2026, 1, 1)]),
        (["26012026", "2022026"], [datetime(2026, 1, 26), datetime(2026, 2, 2)]),
        (["Dec-26", "Nov-26"], [datetime(2026, 12, 1), datetime(2026, 11, 1)]),
        (["2026-W02", "W1 2026"], [datetime(2026, 1, 5), datetime(2025, 12, 29)]),
        (["Q4 2026", "2026-Q3"], [datetime(2026, 10, 1), datetime(2026, 7, 1)]),
        (["2024.1", "2024.10"], [datetime(2024, 1, 1), datetime(2024, 10, 1)]),
    ],
)
def test_numbers_and_dates(texts, expected):
    assert read_times("day", texts) == expected


@pytest.mark.parametrize(
    "texts", [["W52", "W1"], ["Dec", "Jan"], ["28.01", "04.02"], ["30 Dec", "6 Jan"], ["2024-52", "2025-13"]]
)
def test_anything_else_is_a_label(texts):
    assert read_times("week", texts) == texts


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        (["01/02/2024", "01/03/2024"], "01 February 2024 or 02 January 2024.*time_order"),
        (["24-01-05", "24-01-12"], "year first"),
        (["13/01/2024", "14/01/2024", "01/15/2024"], "'01/15/2024', which is no date with the day first"),
        (["2024-02-28", "2024-02-30"], "'2024-02-30', which is no date"),
        (["1", "2", "3a"], "'3a' is none"),
        (["2024-02-28", "2024-02-29", "later"], "'later' is none"),
        (["W3", "W2", "W1"], "oldest first"),
        (["23 Mar", "16 Mar", "23 Feb"], "oldest first"),
        (["W1", "W10", "W2", "W3"], "oldest first"),
        (["2026-01-05", "2062-01-12", "2026-01-19"], "'2062-01-12', far from"),
    ],
)
def test_doubtful_times_stop_unless_the_file_gives_the_order(texts, message):
    with pytest.raises(InputError, match=message):
        read_times("day", texts)
    assert read_times("day", texts, "file") == texts
