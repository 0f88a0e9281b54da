"""kgbuild.yaml."""

import difflib
import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator
from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from kgbuild.errors import KgbuildError, error_at
from kgbuild.read.files import read_text
from kgbuild.text import KINDS, KINDS_BY_NAME

FILE_NAME = "kgbuild.yaml"
DEFAULT_MODELS = {"en": "en_core_web_md", "de": "de_core_news_md"}
_VALUES = frozenset("DATE TIME PERCENT MONEY QUANTITY ORDINAL CARDINAL".split())
# Arguments are columns in rules and exports, beside these.
_RESERVED_ROLES = {
    "doc",
    "relation",
    "label",
    "complete",
    "probability",
    "sentence",
    "source",
    "page",
    "evidence",
    "id",
}


@lru_cache(maxsize=4096)
def plain_name(relation: str) -> str:
    return "_".join(re.findall(r"\w+", unicodedata.normalize("NFKC", relation).lower())) or relation


def _name(text: str) -> str:
    if not re.fullmatch(r"[^\W\d_]\w*", text):
        raise ValueError("a name starts with a letter, and holds only letters, digits and underscores")
    return text


def _regex(text: str) -> str:
    try:
        re.compile(text)
    except re.error as error:
        raise ValueError(f"not a regular expression: {error}") from None
    return text


_one_or_more = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
_maybe_empty = BeforeValidator(lambda value: {} if value is None else value)
Name = Annotated[str, AfterValidator(_name)]
Texts = Annotated[list[Annotated[str, Field(pattern=r"\S")]], _one_or_more]


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _in_any_case(cls, given: Any) -> Any:
        return _lowered(given, cls.model_fields) if isinstance(given, dict) else given


def _lowered(given: dict[Any, Any], known: Collection[str]) -> dict[Any, Any]:
    """Our own keys may be typed in any case, unless that makes two of them one."""
    lowered = {key.lower() if isinstance(key, str) and key.lower() in known else key: one for key, one in given.items()}
    return lowered if len(lowered) == len(given) else given


class MentionType(_Section):
    entities: Texts = []
    dictionary: str | None = None
    terms: Texts = []
    patterns: Annotated[list[Annotated[str, AfterValidator(_regex)]], _one_or_more] = []
    pronouns: bool | Texts = False
    link: bool | None = None


class Relation(_Section):
    arguments: dict[Name, Texts]
    symmetric: bool = False
    functional: bool = False
    triggers: Texts | None = None
    patterns: Texts = []
    against: Texts = []
    predicates: Texts = []
    changing: str | None = None
    max_distance: int = Field(40, ge=0)
    prior: float = Field(0.03, gt=0, lt=1)

    @model_validator(mode="before")
    @classmethod
    def _gather_arguments(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        given = _lowered(given, {*cls.model_fields, "subject", "object"})
        options = {key: value for key, value in given.items() if key in cls.model_fields and key != "arguments"}
        roles = [key for key in given if key not in options]
        if set(roles) == {"subject", "object"}:
            roles = ["subject", "object"]
        return {**options, "arguments": {role: given[role] for role in roles}}

    @property
    def roles(self) -> list[str]:
        return list(self.arguments)


class Wiki(_Section):
    sentence_classifier: Literal["relabel", "prune", "both", "none"] = "relabel"
    path_length: int = Field(2, ge=0)  # to the classes whose examples a sparse class borrows
    hierarchy: Texts = []
    retraining: bool = True
    search: str = "documents"
    search_url: str | None = None
    search_pages: int = Field(3, ge=1, le=50)
    allow_private_addresses: bool = False


class Settings(_Section):
    language: Annotated[str, AfterValidator(str.lower)] = "en"
    detect_language: bool = False
    spacy_models: Annotated[dict[str, str], _maybe_empty] = {}
    mentions: Annotated[dict[Name, Annotated[MentionType, _maybe_empty]], _maybe_empty] = {}
    relations: Annotated[dict[Name, Relation], _maybe_empty] = {}
    publish_at: float = Field(0.5, gt=0, le=1)
    seed: int = Field(0, ge=0)
    open_relations: bool | None = None
    parsed_sentences: int | None = Field(None, ge=1)
    encoder: bool | Annotated[str, Field(pattern=r"\S")] = False  # or a model's name or folder
    wiki: Annotated[Wiki | None, _maybe_empty] = None

    @property
    def finds_open_relations(self) -> bool:
        return not self.relations if self.open_relations is None else self.open_relations

    def required_wiki(self, action: str) -> Wiki:
        if not self.wiki:
            raise KgbuildError(f"To {action}, add `wiki:` to {FILE_NAME}, or start from `--schema wikipedia`.")
        return self.wiki

    def links(self, type: str) -> bool:
        """Whether mentions of a type are names of things, and not values such as dates and prices."""
        options = self.mentions.get(type)
        if options is None or options.link is not None:
            return options is None or bool(options.link)
        labels = {label.upper() for label in options.entities}
        return bool(labels - _VALUES or options.dictionary or options.terms or not (labels or options.patterns))

    @property
    def unlinked_types(self) -> list[str]:
        return [type for type in self.mentions if not self.links(type)]

    def kind_of(self, type: str) -> str | None:
        """ "person" or "organization", by the type's name or by the recogniser's labels that it takes."""
        labels = self.mentions[type].entities
        kinds = {KINDS.get(label.upper()) for label in labels} or {KINDS_BY_NAME.get(type.lower())}
        return next(iter(kinds)) if kinds in ({"person"}, {"organization"}) else None

    @property
    def models(self) -> dict[str, str]:
        return DEFAULT_MODELS | self.spacy_models

    def relation_named(self, name: str) -> str | None:
        """The relation that a file means, which may spell it in another case or with spaces."""
        wanted = plain_name(name)
        return next((known for known in self.relations if known.lower() == wanted), None)


@dataclass
class SettingsFile:
    path: Path
    tree: Any

    def error(self, keys: Sequence[str | int], cause: str) -> KgbuildError:
        """An error at the line of the deepest of these keys that the file has."""
        node, line, found = self.tree, 0, []
        for key in keys:
            key = as_typed(node, key) if isinstance(node, dict) else key
            if isinstance(node, dict) and key in node or isinstance(node, list) and isinstance(key, int):
                line = (getattr(node, "lc").data or {}).get(key, [line])[0]  # noqa: B009
                node = node[key]  # type: ignore[index]
                found.append(str(key))
        return error_at(self.path, line + 1, f"{'.'.join(found)}: {cause}" if found else cause)


def as_typed(section: dict[Any, Any], key: str | int) -> Any:
    """A key in the letter case that the file has it in."""
    return key if key in section else next((typed for typed in section if str(typed).lower() == key), key)


def suggestion(name: object, known: Sequence[str]) -> str:
    close = difflib.get_close_matches(str(name), known, 1)
    return f"Did you mean '{close[0]}'?" if close else f"There are: {', '.join(known) or 'none'}."


def read_settings(folder: Path) -> tuple[Settings, SettingsFile]:
    path = folder / FILE_NAME
    try:
        # Text pasted from a web page brings spaces that do not break.
        file = SettingsFile(
            path, YAML().load(re.sub("(?<=[:\n ])\xa0+", lambda run: " " * len(run[0]), read_text(path))) or {}
        )
    except MarkedYAMLError as error:
        hint = " Put quotes around a text that starts with { or holds a colon." if "expected" in str(error) else ""
        hint = " Indent with spaces, not tabs." if "'\\t'" in str(error) else hint
        raise error_at(path, error.problem_mark.line + 1, f"not valid YAML: {error.problem}.{hint}") from None
    except (YAMLError, RecursionError) as error:
        raise error_at(path, None, f"not valid YAML: {error}") from None
    try:
        settings = Settings.model_validate(file.tree)
    except ValidationError as error:
        raise _first_fault(file, error) from None
    if settings.language not in settings.models:
        raise file.error(["language"], f"no spaCy model for '{settings.language}'. Name one under spacy_models.")
    types = {name.lower(): name for name in settings.mentions}
    for name, relation in settings.relations.items():
        for its in relation.arguments.values():
            its[:] = [type if type in settings.mentions else types.get(type.lower(), type) for type in its]
        _check_relation(file, settings, name, relation)
    return settings, file


def _first_fault(file: SettingsFile, error: ValidationError) -> KgbuildError:
    fault = error.errors()[0]
    keys, cause = fault["loc"], fault["msg"].removeprefix("Value error, ")
    if fault["type"] == "extra_forbidden":
        section = Settings if len(keys) == 1 else Wiki if keys[0] == "wiki" else MentionType
        cause = f"unknown setting. {suggestion(keys[-1], list(section.model_fields))}"
    elif keys[2:3] == ("arguments",) and fault["type"] != "value_error":
        cause = f"neither an argument with its mention type nor an option. {suggestion(keys[3], _options())}"
    elif fault["type"] in ("model_type", "dict_type"):
        cause = "expected names with values, as in `name: value`"
    return file.error(keys, cause)


def _options() -> list[str]:
    return list(Relation.model_fields)[1:]


def _check_relation(file: SettingsFile, settings: Settings, name: str, relation: Relation) -> None:
    def fail(key: str, cause: str) -> KgbuildError:
        return file.error(["relations", name, key], cause)

    if settings.relation_named(name) != name:
        raise fail("", "another relation's name differs only in case")
    if not relation.arguments:
        raise fail("", "a relation needs arguments, such as `subject: person, object: person`")
    for role, types in relation.arguments.items():
        if role in _RESERVED_ROLES or role != role.lower():
            raise fail(role, f"an argument's name is in lower case, and none of {', '.join(sorted(_RESERVED_ROLES))}")
        for type in types or [""]:
            if type not in settings.mentions:
                option = difflib.get_close_matches(role, _options(), 1, 0.8)
                hint = suggestion(role, option) if option else suggestion(type, list(settings.mentions))
                raise fail(role, f"'{type}' is not a type under mentions. {hint}")
    kinds = [set(types) for types in relation.arguments.values()]
    if relation.symmetric and (len(kinds) != 2 or kinds[0] != kinds[1]):
        raise fail("symmetric", "this needs two arguments of the same type")
    if relation.predicates and len(kinds) != 2:
        raise fail("predicates", "this needs two arguments")
    if relation.changing and (relation.changing not in relation.roles or len(kinds) < 2):
        raise fail("changing", f"name the one of several arguments that changes with time: {', '.join(relation.roles)}")
    if relation.changing and (relation.functional or relation.symmetric):
        raise fail("changing", "a changing relation is neither functional nor symmetric: its earlier values stay true")
    if relation.functional and len(kinds) < 2:
        raise fail("functional", "this needs at least two arguments")
