"""English or German, by the small words alone: models of letters take an English text with German names for German."""

import re

_WORDS = {
    "en": "the and of to is are were has have had with for from by on at that this it he she they his her not said",
    "de": "der die das den dem des und ist sind wird wurde hat haben mit für von vom zu zum zur im ein eine einen "
    "nicht auf nach bei aus ab sich auch dass er sie wegen zwischen über",
}
_LANGUAGE_OF = {word: language for language, words in _WORDS.items() for word in words.split()}
_SAMPLE = 2000  # characters


def language_of(text: str, default: str) -> str:
    """The default, unless the other language has over twice as many of its words."""
    words = re.findall(r"\w+", text[:_SAMPLE])
    # In a short text, the "von" of a name must not decide.
    votes = [
        _LANGUAGE_OF.get(word.lower() if place == 0 else word)
        for place, word in enumerate(words)
        if word not in ("von", "der", "den", "zu", "of") or len(words) > 12
    ]
    other = next((one for one in _WORDS if one != default), default)
    return other if default in _WORDS and votes.count(other) > 2 * votes.count(default) else default
