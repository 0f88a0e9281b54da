"""Runs spaCy, in this process for a little text and on all cores for a lot."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import chain, islice
from typing import TYPE_CHECKING

from kgbuild.errors import KgbuildError
from kgbuild.parse.sentences import split_sentences
from kgbuild.progress import sized_batches
from kgbuild.read.documents import LONGEST_TEXT, Document
from kgbuild.text import Sentence

if TYPE_CHECKING:
    from kgbuild.parse.annotate import Annotator

_BATCH_CHARACTERS = 80_000
_BATCH_DOCUMENTS = 200
_MOST_WORKERS = 8  # beyond this they outrun the one process that writes
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


@dataclass
class Job:
    document: Document
    language: str
    model: str  # what spacy.load takes
    earlier: list[Sentence] = field(default_factory=list)  # of its last version; these need no second parse
    depth: int | None = None  # how many of its sentences are parsed; all if None


Parsed = list[tuple[Job, list[Sentence]]]


def parse_in_batches(jobs: Iterable[Job]) -> Iterator[Parsed]:
    """In order, with only a few batches in memory."""
    batches = sized_batches(jobs, lambda job: len(job.document.text), _BATCH_CHARACTERS, _BATCH_DOCUMENTS)
    first = list(islice(batches, 3))
    if len(first) < 3 or (workers := _worker_count()) == 1:
        for batch in chain(first, batches):
            yield list(zip(batch, _parse(batch), strict=True))
        return
    from loky import BrokenProcessPool, ProcessPoolExecutor

    # Unlike multiprocessing, loky does not run the caller's script again in each worker.
    pool = ProcessPoolExecutor(workers, env=_ONE_THREAD, initializer=_end_with_parent)
    running: deque[tuple[list[Job], Future[list[list[Sentence]]]]] = deque()
    try:
        for batch in chain(first, batches, [[]]):
            if batch:
                running.append((batch, pool.submit(_parse, batch)))
            while len(running) > (2 * workers if batch else 0):
                done, future = running.popleft()
                yield list(zip(done, future.result(), strict=True))
    except BrokenProcessPool as error:
        advice = "What was stored is safe. If memory ran out, set KGBUILD_WORKERS=1 and run the command again."
        raise KgbuildError(f"A parser process died. {advice}") from error
    finally:
        pool.shutdown(kill_workers=True)


def parse_sentences(sentences: Sequence[Sentence], model_of: Callable[[str], str]) -> list[Sentence]:
    """Each with its parse, for a use that needs one where it has none."""
    due = {one.text: one.language for one in sentences if not one.is_parsed}
    jobs = (Job(Document("", text), language, model_of(language)) for text, language in due.items())
    parsed = {_content(one): one for batch in parse_in_batches(jobs) for _, its in batch for one in its}
    return [one if one.is_parsed else replace(parsed.get(_content(one), one), start=one.start) for one in sentences]


def _worker_count() -> int:
    from loky import cpu_count

    wanted = os.environ.get("KGBUILD_WORKERS", "")
    return max(1, int(wanted)) if wanted.isdigit() else min(int(cpu_count()), _MOST_WORKERS)


def _end_with_parent() -> None:
    """A worker whose parent was killed would else wait for work for ever."""
    import signal
    import threading

    import psutil

    def watch() -> None:
        while parent and parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            threading.Event().wait(1)

    def watch_then_exit() -> None:
        try:
            watch()
        finally:
            os._exit(1)

    parent = psutil.Process().parent()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C for all
    threading.Thread(target=watch_then_exit, daemon=True).start()


@cache
def _load(model: str) -> "Annotator":
    from kgbuild.parse.annotate import Annotator  # slow to import

    try:
        annotator = Annotator(model)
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
