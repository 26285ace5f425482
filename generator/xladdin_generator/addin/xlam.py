"""The .xlam file: xlwings' own add-in template, with our VBA and settings in it."""

import re
import zlib
from html import escape, unescape
from importlib.metadata import distribution
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from pyopenvba import ExcelFile
from pyopenvba.exceptions import PyOpenVBAError

from xladdin.errors import InputError
from xladdin_generator.addin import vba

_SETTINGS_PART, _INTERPRETER = "xl/worksheets/sheet1.xml", "INTERPRETER_WIN"
# Each setting that xlwings reads is stated, so that it never looks for one in a workbook's folder.
_SETTINGS = {
    # Otherwise xlwings must find the workbook's folder, which fails on OneDrive.
    "ADD_WORKBOOK_TO_PYTHONPATH": "false",
    "DEBUG UDFS": False,
    "SHOW CONSOLE": False,
    **dict.fromkeys(("CONDA PATH", "CONDA ENV", "LICENSE_KEY"), ""),
    **dict.fromkeys(("ONEDRIVE_CONSUMER_WIN", "ONEDRIVE_COMMERCIAL_WIN", "SHAREPOINT_WIN"), ""),
}
_XLWINGS_EDITS = {
    'PROJECT_NAME As String = "myaddin"': 'PROJECT_NAME As String = "xladdin"',
    # Otherwise a sheet in any workbook could name the program that the add-in starts.
    'SheetExists(ActiveWorkbook, PROJECT_NAME & ".conf") = True': "False",
    # The names of workbooks go unquoted into that program's command line, and are not needed.
    'ActiveWorkbook.FullName & ";" & ThisWorkbook.FullName': '";"',
    # Each of these would have Python import from Excel's current folder, where anyone's numpy.py may lie.
    'tail = " -B -c': 'tail = " -B -P -c',
    ' & ";" & GetConfig("PYTHONPATH")': "",
}


class Contents(NamedTuple):
    interpreter: str
    dll_version: str
    is_current: bool
    """Whether its VBA is what this version of xladdin writes."""


def xlam_bytes(interpreter: str) -> bytes:
    template = Path(str(distribution("xlwings").locate_file("xlwings/quickstart_addin.xlam")))
    with TemporaryDirectory() as folder, ExcelFile(template) as book:
        book.set_module("xlwings", _edited(book.get_module("xlwings")))
        book.set_module("ThisWorkbook", _with_crlf(vba.WORKBOOK_EVENTS))
        book.vba_project().delete_module("Module1")
        for name, source in vba.modules().items():
            book.vba_project().add_module(name, _with_crlf(source))
        book.save(draft := Path(folder, "draft.xlam"))
        with ZipFile(draft) as archive:
            parts = {name: archive.read(name) for name in archive.namelist()}
    # The template's one extension holds a value that Microsoft's validator refuses.
    workbook = re.sub(rb"<extLst>.*</extLst>", b"", parts["xl/workbook.xml"])
    parts["xl/workbook.xml"] = workbook.replace(b'"_myaddin.conf"', b'"xladdin.conf"')
    before, after = re.split(rb"<sheetData>.*</sheetData>", parts[_SETTINGS_PART], flags=re.DOTALL)
    parts[_SETTINGS_PART] = before + _settings_sheet({_INTERPRETER: interpreter} | _SETTINGS).encode() + after
    buffer = BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def read_xlam(path: Path) -> Contents | None:
    """What an add-in of ours holds, or None for any other file."""
    try:
        with ExcelFile(path) as book, ZipFile(path) as archive:
            sources = {name: book.get_module(name).replace("\r\n", "\n") for name in book.module_names()}
            settings = archive.read(_SETTINGS_PART).decode()
    except (OSError, KeyError, BadZipFile, zlib.error, PyOpenVBAError):
        return None
    interpreter = re.search(r'r="B1" t="inlineStr"><is><t>(.*?)</t>', settings)
    version = re.search(r"xlwings64-(.+?)\.dll", sources.get("xlwings", ""))
    if not (interpreter and version and "XladdinFunctions" in sources):
        return None
    is_current = all(source in sources.get(name, "") for name, source in vba.modules().items())
    return Contents(unescape(interpreter[1]), version[1], is_current)


def _edited(source: str) -> str:
    for old, new in _XLWINGS_EDITS.items():
        if old not in source:
            raise InputError(
                "This xlwings has an add-in that xladdin does not know. Install xlwings==0.37.8."
            )
        source = source.replace(old, new)
    return source


def _with_crlf(source: str) -> str:
    return source.replace("\n", "\r\n")


def _settings_sheet(settings: dict[str, object]) -> str:
    def cell(address: str, value: object) -> str:
        if isinstance(value, bool):
            return f'<c r="{address}" t="b"><v>{value:d}</v></c>'
        return (
            f'<c r="{address}" t="inlineStr"><is><t>{escape(str(value), False)}</t></is></c>' if value else ""
        )

    rows = (
        f'<row r="{row}">{cell(f"A{row}", key)}{cell(f"B{row}", value)}</row>'
        for row, (key, value) in enumerate(settings.items(), 1)
    )
    return f"<sheetData>{''.join(rows)}</sheetData>"
