"""An infobox's values, and the ways in which a sentence may write them, in English and German."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

_NAMES = (
    "january jan januar jänner",
    "february feb februar",
    "march mar märz",
    "april apr",
    "may mai",
    "june jun juni",
    "july jul juli",
    "august aug",
    "september sep sept",
    "october oct oktober okt",
    "november nov",
    "december dec dezember dez",
)
_MONTHS = {name: number for number, names in enumerate(_NAMES, 1) for name in names.split()}
MONTH = f"(?:{'|'.join(sorted(map(str.capitalize, _MONTHS), key=len, reverse=True))})\\b\\.?"
DATE = re.compile(
    rf"\b(?:\d\d?(?:st|nd|rd|th|\.)? (?:of )?{MONTH},? \d{{3,4}}|{MONTH} \d\d?(?:st|nd|rd|th)?(?:, ?| )\d{{3,4}}"
    r"|\d{4}-\d\d-\d\d|\d\d?\.\d\d?\.\d{4})\b"
)
NUMBER = r"\d{1,15}(?:[.,]\d{1,9}){0,5}"
_SCALES = {
    **dict.fromkeys(("thousand", "tausend"), 1e3),
    **dict.fromkeys(("million", "millionen", "mio"), 1e6),
    **dict.fromkeys(("billion", "milliarde", "milliarden", "mrd", "bn"), 1e9),
}
# Each unit's dimension, and its size in that dimension's first.
_UNITS = {
    name: (dimension, size)
    for dimension, size, names in (
        ("length", 1.0, "m|metre|metres|meter|meters|metern"),
        ("length", 0.01, "cm|centimetres|centimeters|zentimeter"),
        ("length", 0.001, "mm|millimetres|millimeters|millimeter"),
        ("length", 1000.0, "km|kilometres|kilometers|kilometer|kilometern"),
        ("length", 0.3048, "ft|foot|feet|fuß"),
        ("length", 0.0254, "inch|inches"),
        ("length", 1609.344, "mi|mile|miles|meilen"),
        ("area", 1.0, "m2|m²|square metres|square meters|quadratmeter"),
        ("area", 1e4, "ha|hectares|hektar"),
        ("area", 1e6, "km2|km²|sq km|square kilometres|square kilometers|quadratkilometer|quadratkilometern"),
        ("area", 4046.856, "acre|acres"),
        ("area", 2589988.11, "sqmi|sq mi|mi2|mi²|square mile|square miles"),
        ("mass", 1.0, "kg|kilograms|kilogramm"),
        ("mass", 1000.0, "t|tonnes|tonnen"),
        ("mass", 0.45359237, "lb|lbs"),
        ("time", 1.0, "min|mins|minute|minutes|minuten"),
        ("time", 60.0, "hour|hours|stunden"),
    )
    for name in names.split("|")
}
_UNIT = "|".join(sorted(_UNITS, key=len, reverse=True))
QUANTITY = re.compile(
    rf"(?<![\w.,])(?:(?:[A-Z]{{1,2}})?[$€£¥₹] ?)?(?P<number>{NUMBER})(?: (?P<scale>(?i:{'|'.join(_SCALES)}))\b)?"
    rf"(?:[ -]?(?P<unit>(?i:{_UNIT})))?(?!\w)"
)
_UNIT_IN_NAME = re.compile(rf"\b(?:{_UNIT})$")
_BRACKETED = re.compile(r"\s*\([^()]*\)")
_ROUNDING = 0.051  # the most by which a rounded number may be off
_LONGEST_VALUE = 2000  # characters that count


class Quantity(NamedTuple):
    number: float
    step: float  # of its last digit that is not a rounded zero
    unit: str | None

    def fits(self, other: Quantity) -> bool:
        """Whether one may be the other, rounded or in another unit."""
        (ours, our_size), (theirs, their_size) = (_UNITS.get(one.unit or "", ("", 1.0)) for one in (self, other))
        if not (ours and theirs):
            our_size = their_size = 1.0
        elif ours != theirs:
            return False
        gap, step = (
            abs(self.number * our_size - other.number * their_size),
            max(self.step * our_size, other.step * their_size),
        )
        return gap <= min(step * (0.5 if our_size == their_size else 1), _ROUNDING * self.number * our_size)


@lru_cache(maxsize=2**16)
def quantity_of(text: str, language: str) -> Quantity | None:
    """The one that a text starts with."""
    if not (found := QUANTITY.match(text)) or DATE.match(text):
        return None
    digits = found["number"]
    # A German infobox often takes the English point, as its template calculates with the number.
    has_comma = language == "de" and ("," in digits or re.fullmatch(r"\d{1,3}(\.\d{3})+", digits))
    digits = digits.replace(".", "").replace(",", ".") if has_comma else digits.replace(",", "")
    if digits.count(".") > 1:
        return None
    whole, _, fraction = digits.partition(".")
    is_year = len(found[0]) == 4 and found[0].isdigit()
    step = 10.0 ** (-len(fraction) or (not is_year) * (len(whole) - len(whole.rstrip("0"))))
    scale = _SCALES.get((found["scale"] or "").lower(), 1.0)
    return Quantity(float(digits) * scale, step * scale, found["unit"] and found["unit"].lower())


def unit_of(attribute: str) -> str | None:
    """As in `area_km2`."""
    found = _UNIT_IN_NAME.search(attribute.lower().replace("_", " "))
    return found[0] if found else None


def _iso(date: re.Match[str]) -> str:
    numbers, word = re.findall(r"\d+", date[0]), re.search(r"[A-Z]\w+", date[0])
    if "-" in date[0]:
        return date[0]
    return f"{numbers[-1]}-{_MONTHS[word[0].lower()] if word else int(numbers[1]):02}-{int(numbers[0]):02}"


@lru_cache(maxsize=2**18)
def key_of(text: str) -> str:
    """What two spellings of a value share: its words in lower case, with dates as year, month and day."""
    if text.isalnum():
        return text.lower()
    if re.search(r"\d", text):
        text = re.sub(r"(?<=\d)[,.](?=\d{3}\b)", "", DATE.sub(_iso, text))
    return " ".join(re.findall(r"\w+", text.lower()))


@dataclass(eq=False)
class Value:
    """All that an infobox has under one attribute."""

    text: str
    links: list[tuple[int, int, str]]

    @cached_property
    def lines(self) -> list[str]:
        return self.text[:_LONGEST_VALUE].split("\n\n")

    @cached_property
    def readings(self) -> set[str]:
        """The keys of the values that it lists, as they are written."""
        lines = [*self.lines, *(_BRACKETED.sub("", line) for line in self.lines)]
        parts = [part for line in lines for part in re.split(r"(?<!\d),|,(?!\d)|;| [/·•|] ", line)]
        dates = DATE.findall(self.text[:_LONGEST_VALUE])
        return set(map(key_of, [*lines, *parts, *dates, *(self.text[start:end] for start, end, _ in self.links)])) - {
            ""
        }

    @cached_property
    def variants(self) -> set[str]:
        """And those of what else would mean them."""
        parts = [part for line in self.lines for part in re.split(r"[(),;:/–—&]| (?:and|und|-) ", line)]
        names = [target.partition(" (")[0] for _, _, target in self.links]
        return self.readings | set(map(key_of, [*parts, *names])) - {""}

    @property
    def is_list(self) -> bool:
        """Commas between capitals may as well lead from a town to its country."""
        return (
            len(self.lines) > 1 or bool(re.search(r"[,;/] ?[a-z]| and | und ", self.text)) or self.text.count(", ") > 3
        )

    def quantities(self, language: str, unit: str | None) -> list[Quantity]:
        found = (quantity_of(line, language) for line in self.lines)
        return [one._replace(unit=one.unit or unit) for one in found if one]

    def type(self, language: str) -> str:
        line = self.lines[0]
        if DATE.search(line) or re.match(rf"(?:{MONTH} )?(?:1\d|20)\d\d(?![\d.,]| ?(?:{_UNIT})\b)", line):
            return "date"
        return "number" if quantity_of(line.lstrip("+-−~"), language) else "entity" if self.links else "text"
