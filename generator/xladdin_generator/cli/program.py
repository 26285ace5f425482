"""The `xladdin` command."""

import errno
import io
import os
import sys
from argparse import Action, ArgumentParser
from collections.abc import Callable, Sequence
from typing import Any

from xladdin_generator.cli import addin, log, reports, scenarios, teaching

_TOPICS = (scenarios, log, reports, teaching, addin)
_BAD_INPUT, _INTERRUPTED = 2, 130


def main(arguments: Sequence[str] | None = None) -> int:
    # The matrices are tiny, and starting threads for them would take a fifth of a short command.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Windows pipes default to a code page that has no α.
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        given = sys.argv[1:] if arguments is None else arguments
        return _run(_parser().parse_args(given or ["--help"]))
    except KeyboardInterrupt:
        return _stop("interrupted. No file was left half written.", _INTERRUPTED)
    except MemoryError:
        return _stop("There is not enough memory. Close other programs, or split the job.")
    except OSError as error:
        _drop_output()
        if _is_closed_pipe(error):
            # The reader, such as `head`, has had enough.
            return 0
        place = f" ({error.filename})" if error.filename else ""
        remedy = " Make room on the disk and in the temporary folder." if error.errno == errno.ENOSPC else ""
        return _stop(f"{error.strerror or error}{place}.{remedy} No file was left half written.")


def _run(given: Any) -> int:
    from xladdin.errors import InputError

    try:
        status = given.run(given) or 0
    except InputError as error:
        return _stop(str(error))
    print(end="", flush=True)
    return status


def _stop(message: str, status: int = _BAD_INPUT) -> int:
    print(f"xladdin: {message}", file=sys.stderr)
    return status


def _is_closed_pipe(error: OSError) -> bool:
    # Windows reports it as an invalid argument.
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or on_windows


def _drop_output() -> None:
    """If the output is what failed, Python's last flush must not fail again."""
    try:
        print(end="", flush=True)
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


class _PrintVersion(Action):
    """argparse's own action would have every command look the version up, which is slow."""

    def __call__(self, parser: ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        print(f"xladdin {version('xladdin')}")
        parser.exit()


def _parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="xladdin", description="The significance level that your costs and beliefs imply."
    )
    parser.add_argument("--version", action=_PrintVersion, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def add(name: str, purpose: str, run: Callable[[Any], int | None]) -> ArgumentParser:
        command = commands.add_parser(name, help=purpose, description=f"{purpose[0].upper()}{purpose[1:]}.")
        command.set_defaults(run=run)
        return command

    for topic in _TOPICS:
        topic.add_commands(add)
    return parser
