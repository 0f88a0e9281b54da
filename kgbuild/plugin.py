"""The public plugin API. A plugin is a file in a project's plugins/ folder whose functions carry these decorators."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple, Protocol

from kgbuild.grammar.clauses import is_asserted
from kgbuild.grammar.referents import coreferents
from kgbuild.text import Candidate, Claim, Mention, Run, Sentence, name_key

__all__ = [
    "Candidate",
    "Claim",
    "Lesson",
    "Mention",
    "Query",
    "Reader",
    "Run",
    "Sentence",
    "Task",
    "Vote",
    "coreferents",
    "encoder",
    "features",
    "is_asserted",
    "mentions",
    "name_key",
    "search",
    "supervision",
]

DEFAULT_ACCURACY = 0.85


class Vote(NamedTuple):
    """A label with the words that caused it, which learning hides half of the time so that it sees past them."""

    label: bool
    trigger: str = ""


class Query(NamedTuple):
    """What a search plugin is asked, and what it may use."""

    title: str
    predicate: str  # such as "born in"; empty in the query for the title alone
    language: str
    limit: int  # how many results are used
    url: str | None  # `search_url` in kgbuild.yaml
    find_documents: Callable[[str, str, int], list[str]]  # the ids of stored ones, by a name, other words and a limit
    get_json: Callable[[str, Mapping[str, str]], Any]  # by an address and parameters, within the limits of fetching


class Task(NamedTuple):
    """What an encoder is made for."""

    model: str | None  # as named in kgbuild.yaml
    languages: list[str]
    arities: dict[str, int]  # of each relation: 1 or 2
    symmetric: list[str]
    seed: int
    folder: Path  # for what it has learned
    floor: float  # less likely claims are not used


class Lesson(NamedTuple):
    sentence: Sentence
    claims: list[Claim]
    complete: dict[str, list[Run]]  # for a relation, where all that is true of it is among the claims


class Reader(Protocol):
    def learn(self, lessons: Sequence[Lesson], advance: Callable[[float], None]) -> None:
        """Writes into the task's folder, and reports each share of the work that is done."""

    def read(self, sentences: Sequence[Sentence]) -> list[list[Claim]]:
        """Each one's claims: about its mentions, and about runs that should be mentions."""


@dataclass(frozen=True)
class Hook:
    kind: Literal["mentions", "features", "supervision", "search", "encoder"]
    targets: tuple[str, ...]  # a mention type, relations, or a search's name
    accuracy: float = DEFAULT_ACCURACY


def mentions[F: Callable[[Sentence], Iterable[tuple[int, int] | tuple[int, int, str]]]](type: str) -> Callable[[F], F]:
    """The function yields (first token, stop token) for each mention of this type, with its name if that differs."""
    return _marker(Hook("mentions", (type,)))


def features[F: Callable[[Candidate], Iterable[str]]](*relations: str) -> Callable[[F], F]:
    """The function yields strings that describe a candidate of these relations, or of any if none is named."""
    return _marker(Hook("features", relations))


def supervision[F: Callable[[Candidate], bool | Vote | None]](
    relation: str, accuracy: float = DEFAULT_ACCURACY
) -> Callable[[F], F]:
    """The function returns True, False or a Vote for a candidate, or None where it has no opinion."""
    if not 0.5 < accuracy < 1:
        raise ValueError("accuracy must be above 0.5 and below 1")
    return _marker(Hook("supervision", (relation,), accuracy))


def search[F: Callable[[Query], Iterable[str]]](name: str) -> Callable[[F], F]:
    """The function gives the addresses of pages, or the ids of stored documents, the best first."""
    return _marker(Hook("search", (name,)))


def encoder[F: Callable[[Task], Reader]]() -> Callable[[F], F]:
    """The class or function makes a Reader for a Task. One in a project takes the place of the shipped one."""
    return _marker(Hook("encoder", ()))


def _marker(hook: Hook) -> Callable[[Any], Any]:
    if not all(isinstance(target, str) for target in hook.targets):
        raise TypeError(f'write @{hook.kind}("name"), with brackets')

    def mark(function: Any) -> Any:
        function.kgbuild_hooks = [*getattr(function, "kgbuild_hooks", []), hook]
        return function

    return mark
