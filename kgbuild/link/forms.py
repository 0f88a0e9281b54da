"""The terms by which a name may be known in the knowledge base, each with the way that leads to it."""

import re
from collections.abc import Iterator

from kgbuild.knowledge.terms import BARE, INITIALS, LETTER, MARKS, PART, term_of
from kgbuild.link.names import Name
from kgbuild.text import Mention


def _table(text: str) -> dict[str, list[str]]:
    return {word: value.split("|") for pair in text.split() for word, _, value in [pair.partition("=")]}


_SPELLED_OUT = _table("st=saint|sankt saint=st sankt=st mt=mount mount=mt ft=fort co=county twp=township &=and and=&")
# The endings of a demonym, each with those of the place.
_DEMONYMS = {
    "en": _table("n=|o|s an=|o|e ian=|a|y|e|ia i=|ia ese=|a|al|on er=|e ish=|land|ain|en|ey|and ite= ic="),
    "de": _table("er=|en|n|e|a|ien aner=|a|o ner=n|en isch=|en|ien|a|e|land anisch=|a|o|ien esisch=|a e=en|land|ien"),
}
_IRREGULAR = _table(
    "american=united_states america=united_states british=united_kingdom britain=united_kingdom briton=united_kingdom "
    "french=france dutch=netherlands swiss=switzerland greek=greece danish=denmark dane=denmark irish=ireland "
    "welsh=wales scottish=scotland scot=scotland finnish=finland polish=poland thai=thailand czech=czechia "
    "german=germany norwegian=norway belgian=belgium filipino=philippines philippine=philippines peruvian=peru "
    "afghan=afghanistan congolese=congo cypriot=cyprus argentine=argentina turk=turkey serb=serbia croat=croatia "
    "saudi=saudi_arabia emirati=united_arab_emirates deutsch=deutschland franzosisch=frankreich franzose=frankreich "
    "britisch=grossbritannien brite=grossbritannien amerikanisch=usa amerikaner=usa danisch=danemark turkisch=turkei "
    "polnisch=polen bayerisch=bayern munchner=munchen dresdner=dresden zurcher=zurich basler=basel"
)
_TITLES = frozenset(
    "mr mrs ms dr prof professor sir president senator sen rep gov governor king queen prince princess pope general "
    "gen former coach mayor judge rev herr frau stadt city of der die das den dem des".split()
)
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue"})
_AROUND = 3  # tokens on each side that may belong to a longer name


def forms_of(name: Name) -> dict[str, str]:
    """Of several ways to one term, the first is kept."""
    forms: dict[str, str] = {}
    for way, term in _forms(name):
        if way in ("exact", "abbreviation") or len(term.lstrip(MARKS)) > 1:
            forms.setdefault(term, way)
    return forms


def _forms(name: Name) -> Iterator[tuple[str, str]]:
    text, language = _untagged(name.text), name.mentions[0].sentence.language
    term = term_of(text)
    words = term.split("_")
    yield "exact", term
    yield "bare", BARE + term
    for spelling in _spellings(text, words, language):
        yield "spelling", spelling
    for stem in _uninflected(term, language):
        yield "inflected", stem
    for mention in name.spelled[:5]:
        yield from (("longer", longer) for longer in _longer(mention))
    if "person" not in name.kinds:
        yield from (("demonym", place) for place in _places(term, language))
    while len(words) > 1 and words[0] in _TITLES:
        words = words[1:]
        yield "untitled", "_".join(words)
    letters = re.sub(r"[\W_]", "", text)
    if letters.isupper() and 1 < len(letters) < 8:
        yield "initials", INITIALS + letters.lower()
    if _is_abbreviation(name):
        yield "abbreviation", LETTER + term[0]
    yield "part", PART + term
    for cut in range(1, min(len(words) - 1, 2) + 1):
        for rest in (words[cut:], words[:-cut]):
            if len(rest) > 1 or "person" not in name.kinds:
                yield "shorter", "_".join(rest)


def _is_abbreviation(name: Name) -> bool:
    mention = name.spelled[0]
    dotted = mention.text.endswith(".") or mention.sentence.text[mention.end - mention.sentence.start :][:1] == "."
    return dotted and 1 < len(name.key.replace(" ", "")) <= 5 and mention.text[0].isupper()


def _untagged(text: str) -> str:
    return re.sub(r"(?<!\w)[#@](?=[^\W\d])", "", text)


def _spellings(text: str, words: list[str], language: str) -> Iterator[str]:
    yield term_of(re.sub(r"(?<=[a-zäöüß])(?=[A-ZÄÖÜ])", " ", text))  # as in a hashtag
    if all(len(word) == 1 for word in words) or len(words) == 2:
        yield "".join(words)
    if len(words) == 1 and text.isupper() and len(text) <= 4:
        yield "_".join(words[0])
    for place, word in enumerate(words):
        for other in _SPELLED_OUT.get(word, ()) if len(words) > 1 else ():
            yield "_".join([*words[:place], other, *words[place + 1 :]])
    if language == "de":
        yield term_of(text.translate(_UMLAUTS))
        yield re.sub("(?<=[aou])e", "", "_".join(words))


def _uninflected(term: str, language: str) -> Iterator[str]:
    if language != "de":
        yield re.sub("ies$", "y", term).removesuffix("s") if term.endswith("s") else f"{term}s"
        return
    stems = {term, *(term.removesuffix(ending) for ending in ("s", "es", "n", "en"))}
    for stem in sorted(stems):
        yield stem
        # "der Deutschen Bahn", "des Roten Kreuzes"
        yield from (re.sub("e[nmrs]?_", f"{ending}_", stem) for ending in ("e", "er", "es"))


def _places(term: str, language: str) -> Iterator[str]:
    stem = re.sub("(?<=sch)e[nmrs]?$|(?<=er)(n|s|in|innen)$|(?<=e)n$", "", term) if language == "de" else term
    for word in dict.fromkeys((stem, stem.removesuffix("s"))):
        if word in _IRREGULAR:
            yield from _IRREGULAR[word]
            return
        for ending, endings in _DEMONYMS.get(language, {}).items():
            if word.endswith(ending) and len(word) - len(ending) > 2:
                yield from (word.removesuffix(ending) + own for own in endings)


def _longer(mention: Mention) -> Iterator[str]:
    """The runs of capitalised words that the mention is a part of, and "Hall County" in "Hall and Clay counties"."""
    sentence = mention.sentence
    listed = (at for at in range(mention.stop, len(sentence.tokens)) if sentence.tokens[at].islower())
    if (noun := next((at for at in listed if sentence.pos[at] != "CCONJ"), 0)) and sentence.tags[noun] == "NNS":
        yield term_of(f"{mention.text} {sentence.lemmas[noun]}")
    firsts = [at for at in range(max(0, mention.first - _AROUND), mention.first) if sentence.tokens[at][0].isupper()]
    # In "Paris, Texas", Texas is no part of the name of Paris.
    firsts = [at for at in firsts if "," not in sentence.tokens[at : mention.first]]
    lasts = range(mention.stop, min(len(sentence.tokens), mention.stop + _AROUND))
    for first in (*firsts, mention.first):
        for last in (mention.stop - 1, *(at for at in lasts if sentence.tokens[at][0].isupper() or at == mention.stop)):
            if last - first >= mention.stop - mention.first and sentence.tokens[last][0].isalnum():
                yield term_of(sentence.mention(first, last + 1, "", "").text)
