"""build, solve and new, as a user runs them."""

import errno
import json
import os
import subprocess
import sys
import tomllib
from importlib.metadata import version
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.draws import PAINT
from support.workbooks import stored
from xladdin import InputError
from xladdin_generator import load_scenario
from xladdin_generator.cli import main
from xladdin_generator.scenario.model_tables import SETTABLE

GOOD = "s = 0.2\n[model]\nse = 0.1\naction_cost = 3\np_null = 0.5\ndecay = 4\nloss_linear = 20\n"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.toml").write_text(GOOD + "[[scenarios]]\n")


@pytest.fixture
def refused(capsys):
    def run(*arguments):
        before = {path: path.read_bytes() for path in Path().iterdir()}
        capsys.readouterr()
        assert main(arguments) == 2
        printed = capsys.readouterr()
        assert (printed.out, printed.err.count("\n")) == ("", 1)
        assert {path: path.read_bytes() for path in Path().iterdir()} == before
        return printed.err

    return run


def test_solve_prints_the_verdict(capsys):
    assert main(["solve", "paint"]) == 0
    printed = capsys.readouterr().out
    assert all(
        text in printed
        for text in ("Think before you stop and recalibrate", "2.36%", "0.36% to 5.53%", "fitted")
    )


def test_solve_prints_strict_json_even_for_an_infinite_breakeven(capsys):
    assert main(["solve", "paint", "--json", "--set", "loss_left_linear=0"]) == 0
    result = json.loads(capsys.readouterr().out, parse_constant=pytest.fail)
    assert (result["left"]["breakeven_s"], result["left"]["implied_alpha"], result["verdict"]) == (
        "-inf",
        0,
        "think",
    )
    assert len(result["scenarios"]) == 12


def test_a_new_scenario_is_commented_and_builds():
    assert main(["new"]) == main(["build", "scenario.toml", "--set", "s=9", "--set", "df = 4"]) == 0
    text = Path("scenario.toml").read_text()
    assert "#" in text
    assert stored("scenario.xlsx", "in_se") == tomllib.loads(text)["model"]["se"]
    assert (stored("scenario.xlsx", "in_s"), stored("scenario.xlsx", "in_df")) == (9, 4)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (GOOD.replace("p_null", "pnull"), "Did you mean 'p_null'"),
        (GOOD.replace("se = 0.1\n", ""), "se is missing"),
        (GOOD.replace("[model]\n", ""), "Move it under [model]"),
        (GOOD + "s = 1", "Move it to the top"),
        (GOOD + "[ranges]\np_null = [0.9, 0.2]", "Put the low end first"),
        (GOOD + "[scenarios]\nname = 'a'", "double brackets"),
        (GOOD + "[[scenarios]]\nse = -1", "entry 1: se is -1"),
        (GOOD + "df = [2, 3]", "A range goes under [ranges]"),
        (GOOD.replace("0.1", "0,1"), "line 3"),
        (GOOD.replace("0.1", "'0.1'"), "no quotes"),
        ("title = 3\n" + GOOD, "must be text"),
        ("x = " + "[" * 5000, "not valid TOML"),
        ("#" * 1_000_001, "at most 1,000,000 bytes"),
    ],
    ids=range(13),
)
def test_a_bad_scenario_gets_one_message(refused, text, message):
    Path("bad.toml").write_text(text)
    printed = refused("build", "bad.toml")
    assert "bad.toml" in printed
    assert message in printed


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["build", "pain"], "Did you mean 'paint'"),
        (["solve", "gone.toml"], "no file gone.toml"),
        (["build", "mine", "-o", "gone/out.xlsx"], "folder gone does not exist"),
        (["build", "mine", "-o", "mine.toml", "--force"], "does not end in .xlsx"),
        (["build", "mine", "--set", "cost=2"], "Did you mean 'action_cost'"),
        (["build", "mine", "--set", "se=0,1"], "written like 0.25"),
        (["new", "-o", "mine.toml"], "--force"),
    ],
)
def test_bad_arguments_get_one_message(refused, arguments, message):
    assert message in refused(*arguments)


def test_a_scenario_as_windows_saves_it_reads_the_same():
    Path("windows.toml").write_text(
        GOOD.replace("p_null", "P_Null").replace("model", "Model").replace(" =", "\xa0="),
        "utf-8-sig",
        newline="\r\n",
    )
    assert load_scenario("windows.toml").model == load_scenario("mine.toml").model


def test_only_an_untouched_workbook_is_rebuilt(refused):
    assert main(["build", "mine"]) == main(["build", "mine", "--set", "s=1"]) == 0
    book = openpyxl.load_workbook("mine.xlsx")
    book["Decision"]["C8"] = 0.5
    book.save("mine.xlsx")
    assert "--force" in refused("build", "mine")
    assert main(["build", "mine", "--force"]) == 0
    assert stored("mine.xlsx", "in_s") == 0.2


def test_a_workbook_open_in_excel_is_left_alone(refused, monkeypatch):
    assert main(["build", "mine"]) == 0
    Path("~$mine.xlsx").touch()
    assert "open in Excel" in refused("build", "mine")
    monkeypatch.setattr(Path, "replace", raising(PermissionError(errno.EACCES, "Access is denied")))
    assert "open in Excel" in refused("build", "mine", "--force")


def raising(error):
    def fail(*_):
        raise error

    return fail


def test_the_previous_file_survives_a_full_disk_and_an_interrupt(refused, monkeypatch):
    assert main(["build", "mine"]) == 0
    monkeypatch.setattr(os, "fsync", raising(OSError(errno.ENOSPC, "No space left on device")))
    assert "No space left" in refused("build", "mine", "--set", "s=1")
    monkeypatch.setattr(os, "fsync", raising(KeyboardInterrupt()))
    assert main(["build", "mine", "--set", "s=1"]) == 130
    assert sorted(path.name for path in Path().iterdir()) == ["mine.toml", "mine.xlsx"]
    assert stored("mine.xlsx", "in_s") == 0.2


@pytest.mark.parametrize(
    ("error", "words"), [(OSError(errno.ENOSPC, "No space left"), "No space left"), (MemoryError(), "memory")]
)
def test_a_lack_of_room_anywhere_is_a_message(refused, monkeypatch, error, words):
    monkeypatch.setattr("xladdin_generator.build", raising(error))
    assert words in refused("build", "mine")


def test_help_imports_neither_scipy_nor_openpyxl():
    command = [sys.executable, "-X", "importtime", "-m", "xladdin_generator", "--help"]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "build" in run.stdout
    assert not any(name in run.stderr for name in ("scipy", "openpyxl", "numpy"))


toml_values = st.recursive(
    st.floats() | st.integers() | st.booleans() | st.text(max_size=5) | st.dates(),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from([*SETTABLE, "name", "printed"]), inner, max_size=3)
    ),
    max_leaves=5,
)


@given(
    st.dictionaries(
        st.sampled_from(["s", "title", "ranges", "scenarios", "table_notes", "actions", "plain"]),
        toml_values,
        max_size=2,
    ),
    st.dictionaries(st.sampled_from(list(SETTABLE)), toml_values, max_size=1),
)
def test_any_content_is_read_or_refused_in_one_line(top, model):
    try:
        assert load_scenario(top | {"model": PAINT | model}).model["se"] > 0
    except InputError as error:
        assert "\n" not in str(error)


def test_the_bare_command_lists_the_others(capsys):
    with pytest.raises(SystemExit):
        main([])
    assert "rank the groups in a data file" in capsys.readouterr().out


def test_the_version_is_the_installed_one(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out == f"xladdin {version('xladdin')}\n"
