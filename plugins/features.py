"""The default features: dependency paths, the words between and around the arguments, and what the arguments are."""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

from kgbuild.plugin import Candidate, Mention, Sentence, features, name_key

LONGEST_PATH = 8
LONGEST_PHRASE = 7
_CONTENT = ("NOUN", "VERB", "ADJ")
_COORDINATION = ("conj", "appos", "cj", "cd", "app")


@features()
def default(candidate: Candidate) -> Iterator[str]:
    arguments = candidate.arguments
    for position, mention in enumerate(arguments):
        yield from (f"arg{position}_{feature}" for feature in _argument(mention))
    for listed in candidate.sentence.mentions:
        if listed.source in ("dictionary", "pattern") and not any(map(listed.overlaps, arguments)):
            yield f"listed_{'between' if listed.first in candidate.between else 'outside'}:{listed.type}"
    if len(arguments) == 1:
        yield from _surroundings(arguments[0])
    for (one, first), (other, second) in combinations(enumerate(arguments), 2):
        prefix = f"{one}{other}_" if len(arguments) > 2 else ""
        if first.sentence is second.sentence:
            yield from (prefix + feature for feature in _pair(first, second))
        else:
            yield f"{prefix}sentences:{'forward' if first.start < second.start else 'backward'}"
            yield from (
                f"{prefix}{side}_{feature}"
                for side, one in (("a", first), ("b", second))
                for feature in _surroundings(one)
            )


def _lemma(sentence: Sentence, token: int) -> str:
    return sentence.lemmas[token].lower()


def _term(sentence: Sentence, token: int) -> str:
    """A word, or its class where the word itself would not recur."""
    if sentence.ner[token] and sentence.pos[token] not in ("NOUN", "ADP", "PUNCT", "PART"):
        return sentence.ner[token][2:]
    return "NUM" if sentence.pos[token] == "NUM" else _lemma(sentence, token)


def _terms(sentence: Sentence, tokens: Sequence[int]) -> list[str]:
    terms = [_term(sentence, token) for token in tokens]
    return [term for last, term in pairwise(["", *terms]) if term != last]


def _argument(mention: Mention) -> Iterator[str]:
    sentence, head = mention.sentence, mention.head
    yield f"source:{mention.type} {mention.source}"
    yield f"role:{sentence.deps[head]}"
    yield f"governor:{sentence.deps[head]} {_term(sentence, sentence.heads[head])}"
    yield f"length:{min(mention.stop - mention.first, 4)}"
    if mention.source == "pronoun":
        yield f"pronoun:{sentence.words[head]}"
    elif mention.stop - mention.first > 1:
        yield from (f"word:{word}" for word in sentence.words[mention.first : mention.stop][:6])
    before = _terms(sentence, range(max(0, mention.first - 3), mention.first))
    after = _terms(sentence, range(mention.stop, min(len(sentence.tokens), mention.stop + 3)))
    for size in (1, 2):
        yield f"before:{' '.join(before[-size:])}"
        yield f"after:{' '.join(after[:size])}"
    for child in sentence.children[head]:
        if not mention.first <= child < mention.stop and sentence.pos[child] in _CONTENT:
            yield f"modifier:{_lemma(sentence, child)}"


def _surroundings(mention: Mention) -> Iterator[str]:
    sentence = mention.sentence
    for token in range(max(0, mention.first - 8), min(len(sentence.tokens), mention.stop + 8)):
        if not mention.first <= token < mention.stop:
            yield f"near:{_term(sentence, token)}"
    for token in sentence.ancestors(mention.head)[1:3]:
        for child in sentence.children[token]:
            yield f"sibling:{sentence.deps[child]} {_term(sentence, child)}"


def _pair(first: Mention, second: Mention) -> Iterator[str]:
    sentence = first.sentence
    order, left, right = (">", first, second) if first.start < second.start else ("<", second, first)
    gap = range(left.stop, right.first)
    terms = _terms(sentence, gap)
    yield f"distance:{order} {len(gap) if len(gap) < 4 else 4 * len(gap).bit_length()}"
    yield f"kinds:{order} {first.source} {second.source}"
    if len(terms) <= LONGEST_PHRASE:
        yield f"phrase:{order} {' '.join(terms)}"
        yield f"phrase_tags:{order} {' '.join(sentence.pos[token] for token in gap)}"
    yield from (f"between:{order} {term}" for term in terms)
    if len(terms) <= 2 * LONGEST_PHRASE:
        yield from (f"between:{one} {other}" for one, other in pairwise(terms))
    inside = [one for one in sentence.mentions if one.first in gap]
    for position, mention in enumerate((first, second)):
        rivals = [one for one in inside if one.type == mention.type]
        yield f"rivals{position}:{order} {min(sum(one.source != 'pronoun' for one in rivals), 3)}"
        if any(one.source == "pronoun" for one in rivals):
            yield f"pronoun_between{position}:{order}"
        if mention.name and any(one.name == mention.name for one in rivals):
            yield f"repeated_between{position}:{order}"
    for side, tokens in (("left", range(left.first - 4, left.first)), ("right", range(right.stop, right.stop + 4))):
        for token in tokens:
            if 0 <= token < len(sentence.tokens) and sentence.pos[token] in _CONTENT:
                yield f"{side}:{_lemma(sentence, token)}"
                if len(gap) <= 1:
                    yield f"{side}_of_pair:{' '.join(terms)} {_lemma(sentence, token)}"
    if first.name and second.name:
        words = [name_key(mention.name or "").split() for mention in (first, second)]
        if words[0] == words[1] or words[0][-1:] == words[1][-1:]:
            yield "names:same" if words[0] == words[1] else "names:same last word"
    yield from _path(first, second)


def _path(first: Mention, second: Mention) -> Iterator[str]:
    sentence = first.sentence
    up, top, down = sentence.path(first.head, second.head)
    yield f"path_length:{min(len(up) + len(down), LONGEST_PATH)}"
    tokens = [*up, top, *down]
    arcs = [*(f"{sentence.deps[token]}>" for token in up), *(f"<{sentence.deps[token]}" for token in down)]
    nodes = ["A", *(_term(sentence, token) for token in tokens[1:-1]), "B"]
    steps = [part for pair in zip(nodes, [*arcs, ""], strict=False) for part in pair][:-1]
    if len(arcs) <= LONGEST_PATH:
        yield f"path:{' '.join(steps)}"
        yield f"path_arcs:{' '.join(arcs)}"
        # "founded by A and B" says of B what it says of A.
        kept = [at for at, arc in enumerate(arcs) if arc.strip("<>") not in _COORDINATION]
        yield f"path_core:{' '.join(f'{nodes[at + (at < len(up))]} {arcs[at]}' for at in kept)}"
    yield from (f"path_step:{' '.join(steps[at : at + 3])}" for at in range(len(steps) - 2))
    yield from (f"path_word:{node}" for node in nodes[1:-1])
    yield f"path_end:{' '.join(steps[-5:])}"
    yield f"path_start:{' '.join(steps[:5])}"
    for token in tokens[1:-1]:
        for child in sentence.children[token]:
            if child not in tokens and (
                sentence.pos[child] in _CONTENT or sentence.deps[child] in ("neg", "ng", "poss")
            ):
                yield f"path_branch:{sentence.deps[child]} {_term(sentence, child)}"
    if top in (first.head, second.head):
        yield f"path_governor:{arcs[-1] if arcs else ''} {_term(sentence, sentence.heads[top])}"
