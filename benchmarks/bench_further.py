"""The functions that follow a verdict, beside straightforward scipy scripts."""

import warnings
from collections.abc import Iterator
from typing import Any

import xladdin
from draws import one_by_one, scenarios
from measure import Row, best_time
from peer import Script

BAND = {"p_null": (0.2, 0.9)}
# The function, its own arguments, and how many scenarios the script is timed on.
WORK: list[tuple[str, dict[str, Any], int]] = [
    ("alpha_regret", {"alpha": 0.05}, 100),
    ("implied_cost", {"alpha": 0.05}, 200),
    ("rescale_alpha", {"alpha": 0.05, "factor": 1.5}, 200),
    ("sample_value", {"next_se": 0.07}, 100),
    ("sample_value", {"next_se": 0.07, "s": 0.18}, 100),
    ("best_sample_size", {"sd": 0.2, "unit_cost": 0.01}, 10),
    ("tipping_point", {"s": 0.2, "vary": "p_null", "low": 0.2, "high": 0.9}, 100),
    ("think_chance", {"ranges": BAND}, 100),
]


def rows(name: str, own: dict[str, Any], sample: int, student: bool) -> Iterator[Row]:
    function, many = getattr(xladdin, name), scenarios(1_100, student)
    try:
        function(**own, **many) if name == "implied_cost" else None
    except xladdin.InputError as error:
        many = {key: values[~error.faulty] for key, values in many.items()}
    many = {key: values[:1_000] for key, values in many.items()}
    singles = one_by_one(many, sample)
    with warnings.catch_warnings(action="ignore"):
        theirs = best_time(lambda: [getattr(Script(**one), name)(**own) for one in singles]) / sample
    ours = best_time(lambda: [function(**own, **one) for one in singles]) / sample
    after = " after s" if name == "sample_value" and "s" in own else ""
    work = f"{name}{after}, {'Student' if student else 'normal'}"
    yield Row(f"{work}, one call", ours, "scipy script", theirs, 2)
    yield Row(
        f"{work}, 1,000", best_time(lambda: function(**own, **many)), "scipy script", theirs * 1_000, 20
    )


def run() -> Iterator[Row]:
    for name, own, sample in WORK:
        for student in False, True:
            yield from rows(name, own, sample, student)
