"""Where a relation's value changes with time, the newest one supersedes the others, which stay as history."""

from collections import defaultdict

from kgbuild.schema.settings import Settings
from kgbuild.store.connection import Store


def supersede(store: Store, settings: Settings) -> None:
    """For the entities whose published facts have changed."""
    changing = {name: one.roles.index(one.changing) for name, one in settings.relations.items() if one.changing}
    rivals, rows = defaultdict(list), []
    for node, relation, entities, *dates in store.run("publish/rivals", changing=changing) if changing else ():
        del entities[changing[relation]]
        rivals[relation, *entities].append((node, *dates))
    for facts in rivals.values():
        days = sorted(day for _, since, last, *_ in facts for day in (since, last) if day)
        for node, _, last, is_past, until, current in facts:
            ended = next((day for day in days if last and day > last), None)
            if (ended, not (ended or is_past)) != (until, current):
                rows.append({"node": node, "until": ended, "current": not (ended or is_past)})
    store.write("publish/set_history", rows)
