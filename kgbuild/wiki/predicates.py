"""Open relations between an article's topic and its infobox's values: an attribute's predicates, and more sentences."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from kgbuild.grammar.statements import statements_in
from kgbuild.text import Mention, Sentence
from kgbuild.wiki.articles import Article
from kgbuild.wiki.features import Passage
from kgbuild.wiki.matching import Match
from kgbuild.wiki.phrases import Known
from kgbuild.wiki.sheet import Sheet
from kgbuild.wiki.tokens import PRONOUNS
from kgbuild.wiki.values import key_of

# Gives each sentence parsed.
Parser = Callable[[Sequence[Sentence]], list[Sentence]]

MOST_PREDICATES = 5  # of one attribute
_SAMPLE = 30  # sentences of one attribute, which are parsed if need be
_FROM_ELSEWHERE = 5  # sentences for one article
_LONGEST_SENTENCE = 45  # tokens; the parse of a longer one is seldom right


def topic_mentions(article: Article, sentence: Sentence, pronouns: bool) -> list[Mention]:
    """Runs of the title's words, and pronouns."""
    own, mentions, first = set(article.name_words), [], None
    for token, word in enumerate([*sentence.words, ""]):
        if word in own and (first is not None or sentence.tokens[token] != word):
            first = token if first is None else first
            continue
        if first is not None and any(len(one) > 3 or len(own) == 1 for one in sentence.words[first:token]):
            mentions.append(sentence.mention(first, token, "topic", "title"))
        first = None
        if pronouns and word in PRONOUNS:
            mentions.append(sentence.mention(token, token + 1, "topic", "pronoun"))
    return mentions


def _predicates(topics: Sequence[Mention], value: Mention) -> set[str]:
    found = statements_in(value.sentence, (*(one for one in topics if not one.overlaps(value)), value))
    return {
        one.predicate
        for one in found
        if value in (one.subject, one.object) and one.is_asserted and one.way != "lowest verb"
    }


def sentences_elsewhere(
    teachers: Sequence[Article], documents: Iterable[Article], parse: Parser
) -> dict[str, list[Passage]]:
    """For each teacher, the sentences of other documents that relate its title to one of its values."""
    by_name = {" ".join(one.name_words): one for one in teachers if len(one.name_words) > 1}
    titles, found = (
        Known(by_name),
        defaultdict[Article, list[tuple[Article, int, tuple[int, int], list[tuple[int, int]]]]](list),
    )
    values: dict[Article, Known] = {}
    for document in documents:
        for number, sentence in enumerate(document.sentences):
            for first, stop in titles.found_in(sentence) if len(sentence.tokens) <= _LONGEST_SENTENCE else ():
                topic = by_name.get(key_of(" ".join(sentence.tokens[first:stop])))
                if topic and topic.id != document.id and len(found[topic]) < _FROM_ELSEWHERE:
                    if topic not in values:
                        values[topic] = Known(key for value in topic.fields.values() for key in value.readings)
                    if runs := [run for run in values[topic].found_in(sentence) if run[0] >= stop or run[1] <= first]:
                        found[topic].append((document, number, (first, stop), runs))
    rows = [(topic, *one) for topic, its in found.items() for one in its]
    passages = defaultdict(list)
    for (topic, document, number, title, runs), parsed in zip(
        rows, parse([row[1].sentences[row[2]] for row in rows]), strict=True
    ):
        if any(
            _predicates([parsed.mention(*title, "topic", "title")], parsed.mention(*run, "value", "")) for run in runs
        ):
            passages[topic.id].append(Passage(document, [number], [1.0]))
    return dict(passages)


def learn_predicates(sheet: Sheet, matches: Sequence[Mapping[int, Match]], parse: Parser) -> list[list[str]]:
    """For each attribute's matches, its predicates, the commonest first."""
    samples = [list(_sample(sheet, its)) for its in matches]
    numbers = sorted({int(sheet.sentence_of[phrase]) for sample in samples for phrase in sample})
    parsed = dict(zip(numbers, parse([sheet.sentences[number][1] for number in numbers]), strict=True))
    found = []
    for sample in samples:
        counts = Counter[str]()
        for phrase in sample:
            sentence, article = (
                parsed[sheet.sentence_of[phrase]],
                sheet.articles[sheet.owners[sheet.sentence_of[phrase]]],
            )
            value = sentence.mention(sheet.phrases.firsts[phrase], sheet.phrases.stops[phrase], "value", "")
            counts.update(sorted(_predicates(topic_mentions(article, sentence, pronouns=True), value)))
        found.append([name for name, count in counts.most_common(MOST_PREDICATES) if count > 1])
    return found


def _sample(sheet: Sheet, matches: Mapping[int, Match]) -> Iterator[int]:
    """Phrases that are surely the statement of their value, in short sentences that name the topic."""
    count = 0
    for number, match in matches.items():
        for phrase, share in zip(match.chosen, match.shares, strict=True):
            sentence = sheet.sentences[sheet.sentence_of[phrase]][1]
            is_fit = share >= 0.5 and len(sentence.tokens) <= _LONGEST_SENTENCE and not sheet.in_title[phrase]
            if is_fit and topic_mentions(sheet.articles[number], sentence, pronouns=True):
                yield phrase
                if (count := count + 1) == _SAMPLE:
                    return
                break


def pattern_of(predicates: Sequence[str]) -> re.Pattern[str]:
    """Finds the predicates in unparsed text, in any inflection that keeps their stems."""
    phrases = [
        r"\s(?:\w+\s){0,2}?".join(re.escape(word[:-1]) + r"\w*" if len(word) > 4 else re.escape(word) for word in words)
        for words in (one.split("_") for one in predicates)
    ]
    return re.compile(rf"\b(?:{'|'.join(phrases)})\b")
