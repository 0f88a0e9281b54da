"""Everything that a project's folder defines, read and checked together."""

import zlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from kgbuild.progress import log
from kgbuild.read.files import read_text
from kgbuild.read.hierarchy import Hierarchy, read_hierarchy
from kgbuild.read.tables import read_terms
from kgbuild.resources import PLUGINS, digest, source_checksum
from kgbuild.schema import claims
from kgbuild.schema.phrases import phrase_rules
from kgbuild.schema.plugins import PluginFunction, load_plugin
from kgbuild.schema.predicates import predicate_rules
from kgbuild.schema.rules import Rule, implied_rules, read_rule
from kgbuild.schema.settings import FILE_NAME, Relation, Settings, SettingsFile, read_settings

_FINDER_VERSION = 2  # raise it when the same schema would find other mentions or names


@dataclass(frozen=True)
class Sources:
    """What a project's Python functions are made from. Unlike them, it can be sent to another process."""

    settings: Settings
    file: SettingsFile
    plugins: dict[Path, str]

    def load(self) -> list[PluginFunction]:
        settings, functions = self.settings, []
        for name in ("features.py", "search.py") if settings.wiki else ("features.py",):
            functions += load_plugin(PLUGINS / name, (PLUGINS / name).read_text("utf-8"), "", settings)
        functions += [claims.FUNCTION] if settings.encoder else ()
        for path, source in self.plugins.items():
            functions += load_plugin(path, source, "plugins/", settings)
        for name, relation in settings.relations.items():
            functions += [*phrase_rules(name, relation, self.file), *predicate_rules(name, relation, self.file)]
        return functions


@dataclass(frozen=True)
class Schema:
    folder: Path
    settings: Settings
    file: SettingsFile
    dictionaries: dict[str, dict[str, str]]  # for each mention type, its terms and their names
    hierarchy: Hierarchy | None  # of a wiki's classes
    rules: list[Rule]
    sources: Sources
    functions: list[PluginFunction]

    @cached_property
    def default_relations(self) -> list[Relation]:
        """Those with no candidate rule of their own."""
        return [self.settings.relations[str(one.relation)] for one in self.rules_of("candidates") if one.is_implied]

    def rules_of(self, kind: str) -> list[Rule]:
        return [rule for rule in self.rules if rule.kind == kind]

    def functions_of(self, kind: str) -> list[PluginFunction]:
        return [function for function in self.functions if function.hook.kind == kind]

    def mentions_checksum(self) -> str:
        types = [(name, type.model_dump()) for name, type in self.settings.mentions.items()]
        functions = [(one.name, one.checksum) for one in self.functions_of("mentions")]
        # The relations give the encoder's proposals their types.
        roles = self.settings.encoder and [(name, one.arguments) for name, one in self.settings.relations.items()]
        return digest(types, self.dictionaries, functions, roles, _FINDER_VERSION)

    def checksum(self) -> str:
        rules = [(rule.name, rule.checksum) for rule in self.rules]
        functions = [(function.name, function.checksum) for function in self.functions]
        wiki = self.settings.wiki and (self.hierarchy, wiki_version())
        return digest(self.settings.model_dump(), self.mentions_checksum(), wiki, rules, functions)

    def accuracies(self, relation: str) -> dict[str, float]:
        """What each of a relation's supervision rules claims for itself."""
        hooks = {one.name: one.hook for one in self.functions_of("supervision")}
        functions = {name: hook.accuracy for name, hook in hooks.items() if relation in hook.targets}
        return functions | {
            rule.name: rule.accuracy for rule in self.rules_of("supervision") if rule.relation == relation
        }


def wiki_version() -> str:
    """Of the code whose features a wiki's stored extractors fit."""
    return source_checksum("wiki/*.py", "inference/segments.py")


def read_schema(folder: Path) -> Schema:
    settings, file = read_settings(folder)
    dictionaries = {}
    for name, type in settings.mentions.items():
        dictionaries[name] = {term: term for term in type.terms}
        if type.dictionary:
            if not (folder / type.dictionary).is_file():
                raise file.error(["mentions", name, "dictionary"], f"there is no file {folder / type.dictionary}")
            if not (terms := read_terms(folder / type.dictionary)):
                log.warning("%s has no terms.", folder / type.dictionary)
            dictionaries[name] |= terms
    names = settings.wiki.hierarchy if settings.wiki else []
    if missing := next((folder / name for name in names if not (folder / name).is_file()), None):
        raise file.error(["wiki", "hierarchy"], f"there is no file {missing}")
    hierarchy = read_hierarchy([folder / name for name in names]) if names else None
    written = [read_rule(path, f"rules/{path.stem}", settings) for path in files_in(folder / "rules", ".cypher")]
    sources = Sources(settings, file, {path: read_text(path) for path in files_in(folder / "plugins", ".py")})
    rules = [*implied_rules(settings, written), *written]
    return Schema(folder, settings, file, dictionaries, hierarchy, rules, sources, sources.load())


def files_checksum(schema: Schema) -> str:
    """Of the files that the schema was read from, as they are now."""
    paths = definition_files(schema.folder, schema.settings)
    return digest([(path.name, path.is_file() and zlib.crc32(path.read_bytes())) for path in paths])


def definition_files(folder: Path, settings: Settings) -> list[Path]:
    """kgbuild.yaml, dictionaries, class tables, rules and plugins."""
    dictionaries = [folder / type.dictionary for type in settings.mentions.values() if type.dictionary]
    return [
        folder / FILE_NAME,
        *dictionaries,
        *(folder / name for name in (settings.wiki.hierarchy if settings.wiki else ())),
        *files_in(folder / "rules", ".cypher"),
        *files_in(folder / "plugins", ".py"),
    ]


def files_in(folder: Path, suffix: str) -> list[Path]:
    return sorted(path for path in folder.glob("[!.]*") if path.suffix.lower() == suffix)
