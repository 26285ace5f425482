"""What a student means by the text in an answer cell."""

import re
import unicodedata
from itertools import dropwhile
from typing import Any

from xladdin.numerals import readings

# Exercises are drawn in this order.
VERDICTS = ("act", "think", "ignore")

_LONGEST_ANSWER = 500
# One number among words. What its signs, marks and brackets mean is left to the grammar of numbers.
_DIGITS = r"[-$€£¥ ]*[.,]?\d(?:[\d.,'’ ]*\d)?(?:\.?e[-+]?\d+)?"
_AMONG_WORDS = re.compile(rf"[^\d<>]*?([$€£¥]?\({_DIGITS} ?[$€£¥%]?\)|{_DIGITS})([^\d<>]*)")
# Their digits are no part of a number.
_SYMBOLS = re.compile(r"\b(bf ?10|h0|q\d)\b")
_POWER_OF_TEN = re.compile(r"\s*[x×*·]\s*10(\^|(?=-))")
# A verdict's word that is not put forward as the verdict.
_OPINION = re.compile(r"^\W*i think (that |(?=(we|you|i|it|one|the|act|think|ignore)\b))|, i think\W*$")
_RULED_OUT = re.compile(r"\b(not|don.t|no need to|before (?:you|we)) (?:act|think|ignore)\b")
_LEAD_IN = {"i", "d", "we", "you", "would", "should", "so", "the", "my", "verdict", "answer", "is", "to"}


def verdict_meant(given: Any, action: str = "") -> str | None:
    """The verdict that the answer starts with, unless it offers another. The `action` may stand for act."""
    text = " ".join(str(given).lower().split())
    return _verdict_in(text) or _verdict_in(text.replace(action.lower() or "act", "act"))


def _verdict_in(answer: str) -> str | None:
    text = _RULED_OUT.sub(r"\1", _OPINION.sub("", answer))
    words = [*dropwhile(_LEAD_IN.__contains__, re.findall("[a-z]+", text))]
    return words[0] if words and set(words).intersection(VERDICTS) == {words[0]} else None


def is_endless(given: Any) -> bool:
    """Whether the answer says that there is no break-even, as the calculator does."""
    return bool(re.match(r"\W*(never|always|none|no break|inf|∞|out of range)", str(given).lower()))


def numbers_meant(given: Any, chance: bool) -> list[float]:
    """Only text such as 1,234 has two readings, a thousandfold apart."""
    numeral = _numeral(given) if isinstance(given, str) and len(given) <= _LONGEST_ANSWER else ""
    values = [given] if type(given) in (int, float) else readings(numeral)
    # No chance is above 1, so 2.4 is a percentage without its sign.
    return [value / 100 if chance and value > 1 and "%" not in numeral else value for value in values]


def _numeral(answer: str) -> str:
    """The answer's one number, without the words around it."""
    text = re.sub("[−–]", "-", unicodedata.normalize("NFKC", answer)).lower()
    found = _AMONG_WORDS.fullmatch(_POWER_OF_TEN.sub("e", _SYMBOLS.sub("", re.split("[=:≈]", text)[-1])))
    if not found:
        return ""
    numeral, rest = found.groups()
    return f"{numeral}%" if re.search("%|per ?cent", rest) else numeral
