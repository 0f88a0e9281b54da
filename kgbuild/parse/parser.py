"""Tokenises, splits and parses documents in batches."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import TYPE_CHECKING

from kgbuild.errors import KgbuildError
from kgbuild.parse.sentences import split_sentences
from kgbuild.progress import sized_batches
from kgbuild.read.documents import LONGEST_TEXT, Document
from kgbuild.text import Sentence
from kgbuild.workers import run_jobs

if TYPE_CHECKING:
    from kgbuild.parse.annotate import Annotator

_BATCH_CHARACTERS = 80_000
_BATCH_DOCUMENTS = 200


@dataclass
class Job:
    document: Document
    language: str
    model: str  # its name or folder
    earlier: list[Sentence] = field(default_factory=list)  # of its last version; these need no second parse
    depth: int | None = None  # how many of its sentences are parsed; all if None


Parsed = list[tuple[Job, list[Sentence]]]


def parse_in_batches(jobs: Iterable[Job]) -> Iterator[Parsed]:
    """In order, with only a few batches in memory."""
    batches = sized_batches(jobs, lambda job: len(job.document.text), _BATCH_CHARACTERS, _BATCH_DOCUMENTS)
    for batch, sentences in run_jobs(_parse, batches):
        yield list(zip(batch, sentences, strict=True))


def parse_sentences(sentences: Sequence[Sentence], models: Mapping[str, str]) -> list[Sentence]:
    """Each with its parse, for a use that needs one where it has none."""
    due = {one.text: one.language for one in sentences if not one.is_parsed}
    jobs = (Job(Document("", text), language, models[language]) for text, language in due.items())
    parsed = {_content(one): one for batch in parse_in_batches(jobs) for _, its in batch for one in its}
    return [one if one.is_parsed else replace(parsed.get(_content(one), one), start=one.start) for one in sentences]


@cache
def _load(model: str) -> Annotator:
    from kgbuild.parse.annotate import Annotator  # slow to import
    from kgbuild.runtime.conda import spacy_model

    try:
        annotator = Annotator(spacy_model(model))
    except (OSError, ValueError) as error:
        raise KgbuildError(f"Cannot load the spaCy model {model}: {error}") from error
    annotator.nlp.max_length = LONGEST_TEXT
    return annotator


def _parse(jobs: list[Job]) -> list[list[Sentence]]:
    documents = [list(_unparsed_sentences(job)) for job in jobs]
    for model in {job.model for job in jobs}:
        ours = [(job, sentences) for job, sentences in zip(jobs, documents, strict=True) if job.model == model]
        known = {_content(sentence): sentence for job, _ in ours for sentence in job.earlier if sentence.is_parsed}
        new = {_content(one): one for job, its in ours for one in its[: job.depth] if _content(one) not in known}
        _load(model).annotate(list(new.values()))
        known |= new
        for job, sentences in ours:
            sentences[: job.depth] = [
                replace(known[_content(one)], start=one.start, language=job.language, mentions=[], claims=None)
                for one in sentences[: job.depth]
            ]
    return documents


def _content(sentence: Sentence) -> tuple[str, ...]:
    return sentence.text, *sentence.tokens


def _unparsed_sentences(job: Job) -> Iterator[Sentence]:
    text = job.document.text
    tokens = [(token.idx, token.text) for token in _load(job.model).nlp.make_doc(text) if not token.is_space]
    for part in split_sentences(text, tokens, [(start, end) for start, end, _ in job.document.mentions or ()]):
        start, end = part[0][0], part[-1][0] + len(part[-1][1])
        words, offsets = [word for _, word in part], [offset - start for offset, _ in part]
        yield Sentence.unparsed(start, text[start:end], job.language, words, offsets)
