"""Votes that turn on the inside of a German compound, which a pattern cannot see."""

import re

from kgbuild.plugin import Candidate, Mention, Vote, is_asserted, supervision

# The head alone: a deputy or the head of finance does not supersede anyone.
_HEAD = re.compile(
    r"(vorstands|konzern|firmen|unternehmens|partei|bundes|haupt|general)?"
    r"(chef(in|s)?|vorsitzende[nr]?|geschäftsführer(in|s)?|präsident(in|en)?|direktor(in)?|leiter(in)?|ceo|boss|vorstandssprecher(in)?)"
)
_DEPUTY = re.compile(r"vize.*|stellvertretend.*|aufsichtsrat.*|betriebsrat.*")
_OFFSHOOT = re.compile(r"\w*(tochter(gesellschaft|firma|unternehmen)?|ableger|abspaltung|ausgründung|spin-?off)")
_TAG = re.compile(r"dpa|ots\b|DGAP|ISIN|WKN|Reuters$")
_LINKS = frozenset(", : ( der des die den dem von vom bei beim ist wird war bleibt als und mit".split())


def _tail(mention: Mention) -> str:
    """What follows the name within its last token: "chef" in "VW-Chef"."""
    sentence = mention.sentence
    return sentence.words[mention.stop - 1][mention.end - sentence.start - sentence.offsets[mention.stop - 1] :].lstrip(
        "-"
    )


def _only_links(candidate: Candidate, tokens: range, nouns: int) -> bool:
    """Whether some tokens are small words, adjectives, and at most so many nouns that name nobody."""
    sentence = candidate.sentence
    rest = [one for one in tokens if sentence.words[one] not in _LINKS and sentence.pos[one] not in ("ADJ", "ADV")]
    return len(rest) <= nouns and all(sentence.pos[one] == "NOUN" for one in rest)


@supervision("leads", accuracy=0.92)
def title(candidate: Candidate) -> Vote | None:
    person, company, sentence = candidate.subject, candidate.object, candidate.sentence
    words, between = sentence.words, candidate.between
    if company.start < person.start and words[person.first - 1] == "und":  # "die Chefs von VW, A und B"
        others = (one for one in sentence.mentions if one.type == person.type and one.stop == person.first - 1)
        return next((title(Candidate((one, company))) for one in others if one.first >= company.stop), None)
    titles = [
        one
        for one, word in enumerate(words)
        if _HEAD.fullmatch(word) and not any(map(_DEPUTY.fullmatch, words[max(0, one - 1) : one + 3]))
    ]
    if _HEAD.fullmatch(_tail(company)):  # "VW-Chef Müller", "Müller ist VW-Chef"
        return (
            Vote(True, _tail(company))
            if _only_links(candidate, between, 0) and "und" not in words[between.start : between.stop]
            else None
        )
    for token in titles:
        if token in between:  # "Müller, Chef von VW", "VW Geschäftsführer Müller"
            before, after = range(between.start, token), range(token + 1, between.stop)
            fits = (
                _only_links(candidate, before, 1) and _only_links(candidate, after, 2)
                if person.start < company.start
                else set(words[between.start : token]) <= {"mit", "dem", "der", "ihrem", "seinem"} and not after
            )
        else:  # "der Chef von VW, Müller"
            is_first = token < company.first < person.first
            fits = (
                is_first
                and _only_links(candidate, range(token + 1, company.first), 2)
                and set(words[between.start : between.stop]) <= {",", "ist"}
            )
        if fits:
            is_predicate = not {"ist", "wird", "war", "bleibt"}.isdisjoint(words[between.start : between.stop])
            return Vote(not is_predicate or is_asserted(sentence, token), words[token])
    return None


@supervision("spins_off", accuracy=0.75)
def offshoot(candidate: Candidate) -> Vote | None:
    """ "Die Eon-Tochter Uniper", "Eon und ihre Tochter Uniper"."""
    parent, child, words = candidate.subject, candidate.object, candidate.sentence.words
    if parent.start > child.start:  # "Uniper, eine Abspaltung von Eon"
        nouns = [one for one in candidate.between if _OFFSHOOT.fullmatch(words[one])]
        is_close = len(candidate.between) <= 7 and words[child.stop] in (",", "ist", "(")
        return (
            Vote(True, words[nouns[0]]) if nouns and is_close and words[nouns[0] + 1] in ("der", "des", "von") else None
        )
    if _OFFSHOOT.fullmatch(_tail(parent)) and not candidate.between:
        return Vote(True, _tail(parent))
    noun, owned = (
        words[child.first - 1].rpartition("-")[2],
        any(re.fullmatch(r"(sein|ihr)e\w?", words[one]) for one in candidate.between),
    )
    return Vote(True, noun) if _OFFSHOOT.fullmatch(noun) and owned and len(candidate.between) <= 5 else None


@supervision("acquires", accuracy=0.75)
def named_deal(candidate: Candidate) -> Vote | None:
    """ "Bayer schließt die Monsanto-Übernahme ab", "die Monsanto-Übernahme durch Bayer"."""
    buyer, sentence = candidate.subject, candidate.sentence
    is_agent = sentence.words[buyer.first - 1] == "durch" or sentence.deps[buyer.head] == "sb" and not _tail(buyer)
    return (
        Vote(True, "übernahme")
        if _tail(candidate.object) == "übernahme" and is_agent and len(candidate.between) < 12
        else None
    )


@supervision("acquires", accuracy=0.98)
@supervision("spins_off", accuracy=0.98)
def boilerplate(candidate: Candidate) -> bool | None:
    """A dateline, a news agency's tag or a security's number is no party to a deal."""
    for one in candidate.arguments:
        following = "".join(one.sentence.tokens[one.stop : one.stop + 2])
        if _TAG.match(one.text) or _TAG.match(following.lstrip("(")) and one.first == 0 and one.text.isupper():
            return False
    return None


@supervision("acquires", accuracy=0.97)
@supervision("spins_off", accuracy=0.97)
def not_a_fact(candidate: Candidate) -> bool | None:
    """A deal that is denied, asked about or conditional. "Die Übernahme" is taken as known."""
    sentence = candidate.sentence
    up, top, down = sentence.path(candidate.subject.head, candidate.object.head)
    is_clause = sentence.pos[top] in ("VERB", "AUX") and not any(
        sentence.words[one].endswith("übernahme") for one in (*up, *down)
    )
    return False if is_clause and not is_asserted(sentence, candidate.object.head) else None
