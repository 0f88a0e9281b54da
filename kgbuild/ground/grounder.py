"""Delete and re-derive: reruns each rule where a change reaches it, and applies the difference.

Every step can be repeated. The marks that say what is due are cleared only when all has been done.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from kgbuild.errors import KgbuildError
from kgbuild.ground import functions, open_relations
from kgbuild.ground.derived import Derivation, Derived, add, derive
from kgbuild.ground.labels import label_changes
from kgbuild.ground.queries import checked_columns
from kgbuild.ground.regions import origins_in, region_of
from kgbuild.progress import batches, log, progress_bar
from kgbuild.resources import digest
from kgbuild.schema.crowding import crowding
from kgbuild.schema.definition import Schema
from kgbuild.schema.reach import Reach
from kgbuild.schema.rules import Rule
from kgbuild.store import cascade
from kgbuild.store.connection import BATCH, Store
from kgbuild.workers import run_jobs

INFOBOXES = ":infoboxes"  # the wiki's own stage derives these
_FUNCTION_BATCH = 1000  # sentences
_LABELS = ":labels"  # matching labels is tracked like a rule


class _Version(NamedTuple):
    shape: str  # output of another shape cannot be compared, and is retracted
    checksum: str | None
    columns: list[str] | None = None


class Grounder:
    def __init__(self, store: Store, schema: Schema, facts: str | None, full: bool = False) -> None:
        """Checks the rules that changed, and writes nothing. `facts` is the version of the knowledge base."""
        self.store, self.schema = store, schema
        self.stored = {id: _Version(*fields) for id, *fields in store.run("ground/rules")}
        self.rules = [rule for rule in schema.rules if facts or not (rule.reads_known_facts and rule.is_implied)]
        relations = [(name, one.roles, one.symmetric) for name, one in schema.settings.relations.items()]
        self.versions = {_LABELS: _Version("labels", digest(relations))}
        if schema.settings.finds_open_relations:
            self.versions[open_relations.RULE] = _Version("open", open_relations.checksum(schema.settings))
        if schema.settings.wiki:
            self.versions[INFOBOXES] = _Version("infoboxes", None)
        for function in [*schema.functions_of("features"), *schema.functions_of("supervision")]:
            self.versions[function.name] = _Version(
                function.hook.kind, digest(function.checksum, function.hook.targets)
            )
        planned: dict[str, list[str]] = {}
        for rule in self.rules:
            checksum, old = digest(rule.checksum, rule.reads_known_facts and facts), self.stored.get(rule.name)
            if old and old.checksum == checksum:
                self.versions[rule.name] = old
                continue
            if rule.text not in planned or not rule.is_implied:
                planned[rule.text] = checked_columns(store, rule)
            self.versions[rule.name] = _Version(f"{rule.kind} {rule.scope}", checksum, planned[rule.text])
        self.changed = {name for name, version in self.versions.items() if full or self.stored.get(name) != version}

    def ground(self) -> None:
        self._refuse_crowded()
        self._forget()
        with progress_bar("Grounding", 5) as advance:
            self._find_open_relations()
            self._run_rules("candidates")
            advance(1)
            self._match_labels()
            advance(1)
            self._run_functions()
            advance(1)
            self._run_rules("supervision")
            advance(1)
            self._run_rules("inference")

    def checksum_of(self, *kinds: str) -> str:
        return digest([item for item in sorted(self.versions.items()) if item[1].shape.startswith(kinds)])

    def derive(self, rules: Sequence[Rule], origins: Sequence[str]) -> Derived:
        with_columns = [(rule, self.versions[rule.name].columns or []) for rule in rules]
        return derive(self.store, self.schema.settings, with_columns, origins)

    def derivations(self, names: Sequence[str], origins: Sequence[str]) -> dict[Derivation, str]:
        rows = self.store.run("ground/derivations", rules=names, origins=origins)
        return {Derivation(rule, origin, id): edge for rule, origin, id, edge in rows}

    def _refuse_crowded(self) -> None:
        """New documents were checked as they came; a changed relation meets those that are stored."""
        if any(one.kind == "candidates" and one.is_implied and one.name in self.changed for one in self.rules):
            for doc, mentions in self.store.run("ground/crowded", few=4):
                if cause := crowding(self.schema, mentions):
                    raise KgbuildError(f"document {doc}: {cause}")

    def _forget(self) -> None:
        """Takes back what was derived by rules that are gone, or that now derive something else."""
        store, versions = self.store, self.versions
        gone = [name for name, old in self.stored.items() if name not in versions or versions[name].shape != old.shape]
        outdated = [name for name in self.stored if name in self.changed or name in gone]
        # With no checksum, a rule that is interrupted and then changed back still counts as changed.
        store.write("ground/set_rules", [{"id": name, "shape": self.stored[name].shape} for name in outdated])
        if gone:
            cascade.retract(store, store.column("ground/all_derivations", rules=gone))
        if any(self.stored[name].shape == "features" for name in outdated):
            current = list(map(functions.version, self.schema.functions_of("features")))
            for batch in batches(store.column("ground/outdated_features", versions=current), BATCH):
                cascade.delete(store, batch)
        if gone:
            store.run("ground/forget_rules", ids=gone)
        store.write("ground/set_rules", [{"id": name, "shape": versions[name].shape} for name in self.changed])

    def done(self, names: Iterable[str]) -> None:
        rows = [{"id": name, **self.versions[name]._asdict()} for name in names if name in self.changed]
        self.store.write("ground/set_rules", rows)

    def _region(self, rule: Rule) -> str:
        # What such a rule derives in one document may feed it in the next, without end.
        unbounded = rule.reads_own_stage and (rule.reach is not Reach.DOCUMENT or rule.scope in ("entity", "fact"))
        return region_of(rule.scope, Reach.GLOBAL if unbounded else rule.reach, rule.name in self.changed)

    def _run_rules(self, kind: str) -> None:
        rules = [rule for rule in self.rules if rule.kind == kind]
        recursive = [rule for rule in rules if rule.reads_own_stage]
        by_region = defaultdict(list)
        for rule in rules:
            if not rule.reads_own_stage:
                by_region[self._region(rule)].append(rule)
        for region, sharing in sorted(by_region.items()):
            for origins in origins_in(self.store, region):
                self._reconcile(kind, [rule.name for rule in sharing], origins, self.derive(sharing, origins))
        # Derivations that rest on each other would never be found unfounded, so they all go first.
        for rule in sorted(recursive, key=lambda rule: self._region(rule) == "pending_documents"):
            for origins in origins_in(self.store, self._region(rule)):
                cascade.retract(self.store, self.derivations([rule.name], origins).values())
        while sum(self._extend(rule) for rule in recursive):
            pass
        self.done(rule.name for rule in rules)

    def _extend(self, rule: Rule) -> int:
        added = 0
        for origins in origins_in(self.store, self._region(rule)):
            stored = self.derivations([rule.name], origins)
            new = {key: row for key, row in self.derive([rule], origins).items() if key not in stored}
            add(self.store, rule.kind, new)
            added += len(new)
        return added

    def _reconcile(self, kind: str, names: Sequence[str], origins: Sequence[str], wanted: Derived) -> None:
        stored = self.derivations(names, origins)
        add(self.store, kind, {key: row for key, row in wanted.items() if key not in stored})
        cascade.retract(self.store, [edge for key, edge in stored.items() if key not in wanted])

    def _find_open_relations(self) -> None:
        if (name := open_relations.RULE) in self.versions:
            for origins in origins_in(self.store, region_of("document", Reach.DOCUMENT, name in self.changed)):
                self._reconcile(
                    "candidates", [name], origins, open_relations.derive_open(self.store, self.schema.settings, origins)
                )
            self.done([name])

    def _match_labels(self) -> None:
        for origins in origins_in(self.store, region_of("document", Reach.DOCUMENT, _LABELS in self.changed)):
            changes = label_changes(self.store, self.schema.settings, origins)
            self.store.write("ground/set_labels", changes.candidates)
            self.store.write("load/update_labels", changes.labels)
        self.done([_LABELS])

    def _run_functions(self) -> None:
        describing, voting = self.schema.functions_of("features"), self.schema.functions_of("supervision")
        changed = [function for function in describing + voting if function.name in self.changed]
        unchanged = [function for function in describing + voting if function.name not in self.changed]
        for region, due in (("all_documents", changed), ("pending_documents", unchanged)):
            voters = [function.name for function in due if function in voting]
            parts = origins_in(self.store, region, _FUNCTION_BATCH) if due and self.schema.settings.relations else ()
            jobs = (functions.read_job(self.store, self.schema, due, origins) for origins in parts)
            for job, (features, votes) in run_jobs(functions.run_job, jobs):
                self.store.write("ground/add_features", features)
                self._reconcile("supervision", voters, job.origins, votes)
        self.done(function.name for function in changed)


def report_unused_labels(store: Store) -> None:
    for problem, count, example in store.run("ground/label_problems"):
        log.warning("%d labels are not used: %s (first in %s).", count, problem, example)
