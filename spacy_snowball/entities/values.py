"""Find and read dates, amounts of money, percentages and other numbers, with no model."""

import re
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from functools import cache, lru_cache
from typing import NamedTuple

import regex

from ..lang.lexicon import Lexicon
from ..lang.text import NAMES_REMEMBERED, any_of, caseless, straightened

DATE, MONEY, PERCENT, QUANTITY, CARDINAL = "DATE", "MONEY", "PERCENT", "QUANTITY", "CARDINAL"
VALUE_LABELS = frozenset({DATE, MONEY, PERCENT, QUANTITY, CARDINAL})
# Every value has a digit, and lies within so many characters before and after its first one.
BEFORE, AFTER = 16, 90
LEAP_YEAR = 2000

_DIGIT = re.compile(r"\d")
_NEXT_WORDS = regex.compile(r"(?:(?:\s+|-)?(%|\p{Sc}|\p{L}(?:[\w²]|[./](?=\p{L}))*+(?:(?<=\.\p{L})\.)?)){1,3}")


class Value(NamedTuple):
    """`canonical` is an ISO 8601 date, or a number and its unit. It is empty where the text is ambiguous."""

    start: int
    end: int
    label: str
    canonical: str


class ValueReader:
    """Month names, number formats and currencies are the Unicode CLDR's, through Babel. Get one from `value_reader`."""

    def __init__(self, lexicon: Lexicon) -> None:
        from babel import Locale, localedata

        self._lexicon = lexicon
        locale = Locale(lexicon.language if localedata.exists(lexicon.language) else "en")
        widths = [names[width] for names in locale.months.values() for width in ("wide", "abbreviated")]
        self._months = {caseless(name): number for names in widths for number, name in names.items()}
        self._months |= {name[:4]: number for name, number in self._months.items() if name[:4] in lexicon.calendar}
        plurals = locale._data["currency_names_plural"]
        money = {caseless(name): code for code, names in plurals.items() for name in names.values()}
        money |= {symbol.lower(): code for code, symbol in locale.currency_symbols.items() if not symbol.isalpha()}
        self._codes = set(locale.currencies) - {word.upper() for word in lexicon.function_words}
        self._units = {word: (MONEY, unit) for word, unit in (money | lexicon.currencies).items()}
        self._units |= {
            word: (PERCENT if unit == "%" else QUANTITY, unit) for word, unit in ({"%": "%"} | lexicon.units).items()
        }
        symbols = locale.number_symbols["latn"]
        self._point, self._group = symbols["decimal"], straightened(symbols["group"])
        self._pattern = self._compile()

    def _compile(self) -> regex.Pattern[str]:
        point, group = regex.escape(self._point), regex.escape(self._group)
        month = rf"(?P<month>(?i:{any_of(self._months)}))\b(?:\.(?=\s+\d))?"
        day = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th|\.(?=\s+\p{L}))?"
        era = rf"(?P<era>{any_of(word.upper() for word in self._lexicon.eras)})\b"
        year = rf"(?P<year>[12]\d{{3}}|\d{{3}})(?!\w|[.,]\d)(?:\s+{era})?"
        of = rf"(?:(?:{any_of(self._lexicon.of_words)})\s+)?"
        number = (
            rf"(?:\d+[- ]\d\d?/\d\d?|\d{{1,3}}(?:{group}\d{{3}})+(?!\d)(?:{point}\d+)?|\d+(?:{point}\d+)?|{point}\d+)"
        )
        currency = r"(?:[A-Z]{1,3}|U\.S\.)?\p{Sc}"
        letters = any_of(word for word in self._lexicon.scales if len(word) == 1)
        words = any_of(word for word in self._lexicon.scales if len(word) > 1)
        letter = rf"(?(currency)(?P<scale>(?i:{letters}))\b|(?!))"  # "$5m", but not "5m"
        scale = rf"(?:(?:\s+|-)?(?P<scale>(?i:{words}))\b(?:\.(?=\s+\p{{Sc}}))?|{letter})"
        forms = [
            r"(?P<year>[12]\d{3})-(?P<numeric_month>[01]\d)-(?P<day>[0-3]\d)",
            r"(?P<one>[0-3]?\d)(?P<mark>[./-])(?P<other>[0-3]?\d)(?P=mark)(?P<year>[12]\d{3})",
            rf"{day}\s+{of}{month}(?:,?\s+{year})?",
            rf"{month}\s+{day}(?!\w|[.,]\d)(?:,?\s+{year})?",
            rf"{month},?\s+{of}{year}",
            rf"(?P<year>\d{{1,4}})\s+{era}|{era}\s+(?P<year>\d{{1,4}})",
            r"(?P<decade>[12]\d\d)0'?s",
            r"(?<=\((?:c\. *)?)(?P<year>\d{3})(?= ?- ?\d{3,4}\))|(?<=\([^()]{3,20}- ?)(?P<year>\d{3})(?=\))",
            # In "$5 to $6 million" the scale is that of both ends, so they are one value.
            rf"(?P<sign>(?<![^\s(])(?<!\d\s)-)?(?P<currency>{currency} ?|[A-Z]{{3}} ?)?(?P<number>{number})"
            rf"(?:(?:-|\s+(?:to|{any_of(self._lexicon.conjunctions)})\s+)(?:{currency})?(?P<upper>{number})(?={scale}))?{scale}?",
        ]
        start = rf"(?=[^\p{{Ll}}\s]|{any_of(name[:3] for name in self._months)})"  # This only saves time.
        return regex.compile(rf"(?<!\w){start}(?<!\d[.,/:])(?:{'|'.join(forms)})(?![\d]|[.,/:]\d)")

    def find(self, text: str) -> Iterator[Value]:
        """Yield the values of a plain text, in order."""
        done = 0
        while digit := _DIGIT.search(text, done):
            at = digit.start()
            start, done = max(done, at - BEFORE), at + 1
            while (found := self._pattern.search(text, start, at + AFTER)) and found.start() <= at:
                if value := self._amount(found, text) if found["number"] else self._date(found):
                    yield value
                    done = value.end
                    break
                start = found.start() + 1

    @lru_cache(maxsize=NAMES_REMEMBERED)  # noqa: B019 (a reader lasts as long as the process)
    def read(self, name: str) -> Value | None:
        """Return the value that a whole name spells, if it is one."""
        name = straightened(name).strip()
        return next((value for value in self.find(name) if value.start == 0 and not name[value.end :].strip(".")), None)

    def _date(self, found: regex.Match[str]) -> Value | None:
        if found["decade"]:
            return Value(found.start(), found.end(), DATE, f"{found['decade']}X")
        year, month, day = (int(found[name] or 0) for name in ("year", "numeric_month", "day"))
        if found["one"]:
            month, day = sorted((int(found["one"]), int(found["other"])))
            if month < day <= 12:  # Either could be the month.
                return Value(found.start(), found.end(), DATE, "")
        elif name := found["month"]:
            if name.islower() and name in self._lexicon.lower_case_cues and not (day and year):
                return None
            month = self._months.get(caseless(name), 0)
        try:
            date(year or LEAP_YEAR, month or 1, day or 1)
        except ValueError:
            return None
        is_negative = self._lexicon.eras.get((found["era"] or "").lower()) == "-"
        written = f"{1 - year:05}" if is_negative else f"{year:04}" if year else "-"  # ISO 8601 has a year 0.
        return Value(
            found.start(), found.end(), DATE, "-".join([written, *(f"{part:02}" for part in (month, day) if part)])
        )

    def _amount(self, found: regex.Match[str], text: str) -> Value | None:
        (start, end), label, unit = found.span(), CARDINAL, ""
        if symbol := (found["currency"] or "").strip().replace(".", ""):
            if symbol.isalpha() and symbol not in self._codes:
                return None
            label, unit = self._units.get(symbol.lower(), (MONEY, symbol))
        if following := _NEXT_WORDS.match(text, end):
            words = following.captures(1)
            for count in range(len(words), 0, -1):
                named = " ".join(words[:count])
                known = (MONEY, named) if named in self._codes else self._units.get(caseless(named))
                if known and (not symbol or (known[0] == MONEY and unit == "USD")):  # "$5 million Canadian dollars"
                    (label, unit), end = known, following.ends(1)[count - 1]
                    break
        if text[end : end + 1].isalpha() and text[end].isascii():
            return None
        if label == CARDINAL and len(found[0]) == len("2000") and found[0].isdigit() and "1000" <= found[0] < "2100":
            return Value(start, end, DATE, found[0])
        factor = Decimal(10) ** self._lexicon.scales.get((found["scale"] or "").lower(), 0) * (
            -1 if found["sign"] else 1
        )
        ends = (self._number(digits) * factor for digits in (found["number"], found["upper"]) if digits)
        return Value(start, end, label, f"{' to '.join(f'{number.normalize():f}' for number in ends)} {unit}".strip())

    def _number(self, digits: str) -> Decimal:
        if "/" in digits:
            whole, numerator, denominator = map(Decimal, re.findall(r"\d+", digits))
            return round(whole + numerator / max(denominator, Decimal(1)), 6)
        return Decimal(digits.replace(self._group, "").replace(self._point, "."))


value_reader = cache(ValueReader)
