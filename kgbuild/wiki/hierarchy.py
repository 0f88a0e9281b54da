"""Which classes are related, and which of their attributes mean the same."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from scipy import sparse

from kgbuild.inference.arrays import Floats
from kgbuild.read.hierarchy import Hierarchy
from kgbuild.wiki.refine import Attribute, Class, are_alike, class_name, form_of

_KINSHIP = 0.2  # the least likeness of a class to its parent
_SAME_USE = 0.35  # the least likeness of two attributes' sentences, where their names differ
_TOPS = ("thing", "owl:thing", "owl#thing", "agent")  # a path through these says nothing


def tree_of(given: Hierarchy) -> tuple[dict[str, str], dict[str, str]]:
    """Each class's parent, and each template's class."""
    parents = {kind: parent for kind, parent in given.parents.items() if parent not in _TOPS}
    return parents, {form_of(class_name(name.rpartition(":")[2])): kind for name, kind in given.classes.items()}


def derive_parents(classes: Sequence[Class], likeness: Floats) -> dict[str, str]:
    """A class's parent is the larger class that has most of its attributes, and whose articles read like its own."""
    forms, parents = [{form_of(one.name) for one in kind.attributes} for kind in classes], {}
    # What unlike classes share, such as a name and a picture, says little.
    users = {form: [at for at, its in enumerate(forms) if form in its] for form in set().union(*forms)}
    telling = {form: likeness[np.ix_(its, its)].mean() ** 2 for form, its in users.items()}
    sizes = [sum(map(telling.__getitem__, sorted(its))) for its in forms]
    for child in range(1, len(classes)):
        shared = [
            sum(map(telling.__getitem__, sorted(forms[child] & forms[at]))) / max(min(sizes[child], sizes[at]), 1e-9)
            for at in range(child)
        ]
        kinship = (np.array(shared) + likeness[child, :child]) / 2
        if kinship.max() >= _KINSHIP:
            parents[classes[child].name] = classes[int(kinship.argmax())].name
    return parents


def place_of(kind: Class, places: Mapping[str, str]) -> str:
    """Its name in a tree, where `places` has that of each template."""
    return places.get(form_of(kind.name), kind.name)


def distances(classes: Sequence[Class], parents: Mapping[str, str], places: Mapping[str, str]) -> Floats:
    def ancestors(kind: Class) -> dict[str, int]:
        chain = {place_of(kind, places): 0}
        while (parent := parents.get(next(reversed(chain)))) and parent not in chain:
            chain[parent] = len(chain)
        return chain

    chains = list(map(ancestors, classes))
    return np.array(
        [
            [min((one[top] + other[top] for top in one.keys() & other), default=np.inf) for other in chains]
            for one in chains
        ]
    )


def counterparts(
    ours: Sequence[Attribute], theirs: Sequence[Attribute], our_use: sparse.csr_array, their_use: sparse.csr_array
) -> Iterator[tuple[int, int]]:
    """Attributes with like names, or else that are each other's likest in how sentences state them."""
    named = {
        at: its for at, one in enumerate(ours) for its, other in enumerate(theirs) if are_alike(one.name, other.name)
    }
    yield from named.items()
    likeness = (our_use @ their_use.T).toarray()
    for at in (at for at in range(len(ours)) if at not in named):
        its = int(likeness[at].argmax())
        if likeness[at, its] >= _SAME_USE and likeness[:, its].argmax() == at:
            yield at, its
