"""Splits text into sentences by rule, before parsing, so that a parse depends on nothing but its own sentence."""

import re
from collections.abc import Iterator, Sequence

LONGEST_SENTENCE = 250  # tokens; lists and tables can run on without end
_ENDS = re.compile(r"[.!?…]+")
_CLOSERS = set("\"'”’“»«)]")
# These end in a full stop that the tokenizer splits off, but a name or a number follows them.
_ABBREVIATIONS = set(
    "capt col det fr ft gen gov hon insp lt maj no pres rep rev sen sgt spc supt vol bzw ca dipl ing nr str".split()
)


def split_sentences(
    text: str, tokens: Sequence[tuple[int, str]], unbroken: Sequence[tuple[int, int]] = ()
) -> Iterator[Sequence[tuple[int, str]]]:
    """`tokens` are (offset, word), without whitespace. No sentence ends inside an `unbroken` span."""
    inside = {offset for start, end in unbroken for offset in range(start + 1, end)}
    first, ended = 0, False
    for position in range(1, len(tokens)):
        (last_offset, last), (offset, word) = tokens[position - 1], tokens[position]
        gap = text[last_offset + len(last) : offset]
        if _ENDS.fullmatch(last):
            before = tokens[position - 2][1] if position > 1 else ""
            ended = last != "." or not (before.lower() in _ABBREVIATIONS and before[0].isupper())
        elif last not in _CLOSERS:
            # After "U.S." or "Inc.", only a word that is never part of a name starts a sentence.
            ended = last.endswith(".") and word in ("The", "He", "She", "It", "They", "We", "In", "This", "But")
        if word in _CLOSERS and not gap:
            continue
        opens = not word[0].islower() and word[0] not in ",;:.!?" or "\n" in gap
        breaks = ended and opens or "\n" in gap and _line_ends_block(text, gap, last_offset, offset)
        if (breaks or position - first >= LONGEST_SENTENCE) and offset not in inside:
            yield tokens[first:position]
            first = position
        ended = False
    if tokens:
        yield tokens[first:]


def _line_ends_block(text: str, gap: str, last: int, following: int) -> bool:
    """A blank line does, and so does a heading or list item: a line that was not wrapped for want of room."""
    if gap.count("\n") > 1 or re.match(r"[-*•]\s", text[following : following + 2]):
        return True
    window = text[max(0, last - 200) : last]
    line, next_line = window.rpartition("\n")[2], text[following : following + 200].partition("\n")[0]
    return text[following].isupper() and (len(line) > 160 or len(line) + 25 < len(next_line) and len(line) < 45)
