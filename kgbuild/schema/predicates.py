"""A relation's `predicates`: open relations as its labelling function, and the promotion of one to a relation."""

import io
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from ruamel.yaml import YAML

from kgbuild.errors import KgbuildError, file_errors
from kgbuild.grammar.statements import statements_in
from kgbuild.plugin import Hook, Vote
from kgbuild.resources import digest, source_checksum
from kgbuild.schema.plugins import PluginFunction
from kgbuild.schema.settings import Relation, SettingsFile, as_typed, plain_name, read_settings
from kgbuild.text import Candidate

ACCURACY = 0.9
_INVERSE = "^"


def predicate_rules(name: str, relation: Relation, file: SettingsFile) -> Iterator[PluginFunction]:
    wanted = {(plain_name(one), one.startswith(_INVERSE)) for one in relation.predicates}

    def vote(candidate: Candidate) -> Vote | None:
        sentence, pair = candidate.sentence, candidate.arguments
        for one in statements_in(sentence, tuple(sentence.mentions)) if candidate.in_one_sentence else ():
            if one.way != "lowest verb" and {one.subject, one.object} == set(pair):
                orders = (False, True) if relation.symmetric else (one.subject is not pair[0],)
                if any((one.predicate, is_inverse) in wanted for is_inverse in orders):
                    return Vote(one.is_asserted, one.predicate.replace("_", " "))
        return None

    if wanted:
        checksum = digest(sorted(wanted), relation.symmetric, source_checksum("grammar/*.py"))
        yield PluginFunction(f"{name}:predicates", Hook("supervision", (name,), ACCURACY), vote, checksum, file.path)


def promote(folder: Path, predicate: str, name: str, types: Sequence[Sequence[str]]) -> None:
    """Adds a relation to kgbuild.yaml, or a predicate to the one of that name. `types` are those of its examples."""
    settings, file = read_settings(folder)
    if not name.isidentifier() or name.startswith("_"):
        raise KgbuildError(f"'{name}' cannot be a relation's name. Give another with --as.")
    tree, section = file.tree, as_typed(file.tree, "relations")
    if settings.open_relations is None and settings.finds_open_relations:
        tree[as_typed(tree, "open_relations")] = True  # which a first relation would else turn off
    if known := settings.relation_named(name):
        if len(settings.relations[known].roles) != 2:
            raise KgbuildError(f"The relation {known} does not have two arguments. Give another name with --as.")
        own = tree[section][known]
        own[as_typed(own, "predicates")] = list(dict.fromkeys([*settings.relations[known].predicates, predicate]))
    else:
        counts = [Counter(pair[place] for pair in types if pair[place] in settings.mentions) for place in (0, 1)]
        if not all(counts):
            raise KgbuildError(f"The arguments of '{predicate}' have no type that is under mentions in {file.path}.")
        subject, object = (
            [type for type, count in its.most_common() if 5 * count >= max(its.values())] for its in counts
        )
        tree[section] = tree.get(section) or {}
        tree[section][name] = {"subject": subject, "object": object, "predicates": [predicate]}
    yaml, text = YAML(), io.StringIO()
    yaml.preserve_quotes, yaml.width = True, 4096
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.dump(tree, text)
    with file_errors(file.path):
        (partial := file.path.with_suffix(".partial")).write_text(text.getvalue(), "utf-8")
        partial.replace(file.path)
