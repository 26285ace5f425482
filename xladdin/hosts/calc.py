"""Answers the bridges that earlier releases put in LibreOffice's profile, a JSON line for each call."""

import json
import sys
from datetime import date

from xladdin.cells.calling import BAD_INPUT, call
from xladdin.cells.reading import TOO_LARGE
from xladdin.hosts.libreoffice import with_skips_marked

_MARKED = {"date": date.min, "error": BAD_INPUT, "too large": TOO_LARGE}

if __name__ == "__main__":
    for line in sys.stdin:
        name, passed = json.loads(line, object_hook=lambda marked: _MARKED[marked["is"]])
        print(json.dumps(call(name, with_skips_marked(passed))), flush=True)
