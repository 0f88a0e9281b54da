"""What templates show. A dump has only their calls, so this goes by the conventions that most wikis share."""

import re
from collections.abc import Iterator
from itertools import takewhile

from mwparserfromhell.nodes import Template
from mwparserfromhell.wikicode import Wikicode

INFOBOX = re.compile(r"(?i).*infobox.*|(?:\w+ )?(?:taxo|species|subspecies|chem|drug|geo|star|virus|ichno)box\b.*")
_NO_INFOBOX = re.compile(
    r"(?i).*(?:\bcit(?:e|ation)|quote|zitat|literatur|image|sidebar|nav|issues|person(?:en)?dat|listen|\bmap\b|^#).*"
)
_FEWEST_FIELDS = 4
_DATE = re.compile(r"\b(?:date|datum|dts|dob|bda|dda|year)\b|(?:birth|death|start)date")
_WRAPPER = re.compile(
    r"nowrap|nobr|no wrap|small|smaller|big|sc|smallcaps|em|strong|unicode|aut|nts|abbr|flag|flagcountry|flagu|nihongo"
    r"|lang-[\w-]+|val|ill|url|based on|marriage|c\.|circa"
)
_LIST = re.compile(r".*list|ubl|ubil|vunblist|columns?|div col|quote|cquote|blockquote|zitat")
_SIGNS = {
    **dict.fromkeys(("ndash", "spaced ndash", "snd", "spnd", "snds", "dash", "–"), " – "),
    **dict.fromkeys(("mdash", "emdash", "—"), "—"),
    **dict.fromkeys(("·", "dot", "•", "*", "middot", "bull"), ", "),
    **dict.fromkeys(("-", "br", "break", "clear"), "\n\n"),
    **{"nbsp": " ", "'": "'", "'s": "'s", "!": "|", "=": "="},
}
_CURRENCIES = {"us$": "US$", "usd": "US$", "gbp": "£", "euro": "€", "inr": "₹"}


def is_infobox(name: str, call: Template, is_first: bool) -> bool:
    """By its name; or, as wikis name theirs freely, by being a form with a field a line above the page's text."""
    if INFOBOX.fullmatch(name):
        return True
    if not is_first or _NO_INFOBOX.fullmatch(name):
        return False
    return sum(one.showkey and "\n" in one.value for one in call.params) >= _FEWEST_FIELDS


def shown_by(name: str, call: Template, in_infobox: bool) -> Iterator[str | Wikicode]:
    name, _, argument = name.lower().partition(":")
    values = [one.value for one in call.params if not one.showkey or str(one.name).strip().isdigit()]
    words = [str(one).strip() for one in values[:5]]
    if name == "formatnum":
        yield argument
    elif name in _SIGNS:
        yield _SIGNS[name]
    elif name in _CURRENCIES:
        yield _CURRENCIES[name] + "".join(words[:1])
    elif not values:
        return
    elif name in ("convert", "cvt"):
        yield " ".join(words[: 4 if words[2:] and words[2][:1].isdigit() and words[1] in ("-", "–", "to", "x") else 2])
    elif _DATE.search(name):
        yield _date(words, whole="year" not in name) or values[0]
    elif name == "as of":
        yield f"As of {words[0]}"
    elif name in ("lang", "transl", "sort", "color", "resize"):
        yield values[-1]
    elif name == "sortname":
        yield " ".join(words[:2])
    elif _WRAPPER.fullmatch(name):
        yield values[0]
    elif _LIST.fullmatch(name) and (in_infobox or name not in ("reflist", "notelist")):
        for value in values:
            yield from ("\n\n", value, "\n\n")


def _date(words: list[str], whole: bool) -> str:
    numbers = list(map(int, takewhile(re.compile("[0-9]{1,4}").fullmatch, words)))
    if whole and len(numbers) >= 3 and 1 <= numbers[1] <= 12 and 1 <= numbers[2] <= 31:
        return "{:04}-{:02}-{:02}".format(*numbers)
    return str(numbers[0]) if numbers else ""
