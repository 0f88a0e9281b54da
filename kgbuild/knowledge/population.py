"""Published facts join the graph that linking sees: their entities get ties, a rank and an embedding at once."""

from kgbuild.knowledge.terms import number_of
from kgbuild.progress import batches
from kgbuild.store.connection import BATCH, Store

MOST_TIES = 200  # facts; an entity with more lists none, and keeps the figures of the last full ranking
_DAMPING = 0.85


def populate(store: Store) -> list[tuple[str, str]]:
    """Gives the pairs of entities whose tie has come, gone, or found a second source."""
    changed = set[tuple[str, str]]()
    for nodes in batches(store.column("knowledge/retied"), BATCH // 5):
        from kgbuild.knowledge.vectors import inferred  # slow to import

        rows, count = [], 0
        for node, id, degree, vector, before, facts in store.run("knowledge/ties", nodes=nodes, most=MOST_TIES):
            sources: dict[str, list[list[str]]] = {}
            vectors, inflow = {}, 0.0
            for other, its_vector, share, witnesses in sorted(facts, key=lambda fact: (fact[0], fact[2])):
                sources.setdefault(other, []).append(witnesses)
                vectors[other], inflow = its_vector, inflow + share
            ties = [f"{_sole_wording(its)} {other}" for other, its in sources.items()]
            pairs = {(id, tie.partition(" ")[2]) for tie in set(ties) ^ set(before)}
            changed |= {(min(pair), max(pair)) for pair in pairs}
            count += abs(len(ties) - len(before))
            values = {
                "number": number_of(id),
                "ties": ties or None,
                "localRank": 1 - _DAMPING + _DAMPING * inflow if ties and not degree else None,
                "localEmbedding": inferred((id, vector), degree, list(vectors.items())) if ties else None,
            }
            rows.append([node, values])
        store.run("knowledge/set_ties", rows=rows, changes=count)
    return sorted(changed)


def _sole_wording(witnesses: list[list[str]]) -> str:
    """Where a tie rests on one document or on copies of one sentence, a wording by which that text is known again.

    A text must not vouch for its own links. Each fact gives its first and last document and wording.
    """
    docs, wordings = ({one for its in witnesses for one in its[first : first + 2]} for first in (0, 2))
    return min(wordings) if len(docs) == 1 or len(wordings) == 1 else "-"
