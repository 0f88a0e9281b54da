"""Applies spaCy's entity recogniser to many sentences in step. Its own loop spends most of its time asking each of
seventy moves, at each token, whether it is allowed; here that is a table. The names are the same."""

from typing import Any, Self

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

# None of these sets names beforehand, which would allow other moves.
_STOCK = {"tok2vec", "tagger", "morphologizer", "parser", "attribute_ruler", "lemmatizer", "ner"}


class Recogniser:
    def __init__(self, component: Any) -> None:
        self.encoder, self.lower, self.upper = component.model.layers
        names = list(map(component.moves.get_class_name, range(component.moves.n_moves)))
        kinds, labels = (np.array([name.partition("-")[part] for name in names]) for part in (0, 2))
        self.goes_on, self.begins = np.isin(kinds, ("B", "I")), kinds == "B"
        self.tags = [f"{'B' if name[0] in 'BU' else 'I'}{name[1:]}" if name[2:] else "" for name in names]
        inside = np.isin(kinds, ("I", "L")) & (labels[:, None] == labels)
        outside = (kinds == "O") | np.isin(kinds, ("B", "U")) & (labels != "")
        allowed = np.where(self.goes_on[:, None], inside, outside)
        # By whether the token is its sentence's last, the move before, and the move.
        self.penalties = np.where([allowed, allowed & ~self.goes_on], np.float32(0), np.float32(-np.inf))
        self.penalties[..., list(component.model.attrs["unseen_classes"])] -= 1e9
        self.start = names.index("O")

    @classmethod
    def of(cls, nlp: Language) -> Self | None:
        """None for a model of another build, which is left to spaCy."""
        if "ner" not in nlp.pipe_names or not _STOCK.issuperset(nlp.pipe_names):
            return None
        component: Any = nlp.get_pipe("ner")
        model = component.model
        is_usual = (
            model.attrs.get("has_upper") and model.layers[1].get_dim("nF") == 3 and model.ops.device_type == "cpu"
        )
        return cls(component) if is_usual and component.cfg["beam_width"] == 1 else None

    def tag(self, docs: list[Doc], at_once: int) -> list[list[str]]:
        """Such as B-PERSON for each token. No doc is empty or holds white space."""
        vectors = [self.encoder.predict(docs[first : first + at_once]) for first in range(0, len(docs), at_once)]
        parts = self.lower.predict(np.concatenate(vectors))  # row 0 stands for no token
        lengths, bias = np.array(list(map(len, docs))), self.lower.get_param("b")
        firsts = 1 + np.cumsum(lengths) - lengths
        moves = np.zeros(len(parts), np.intp)
        last, opened = np.full(len(docs), self.start), np.zeros(len(docs), np.intp)
        for step in range(lengths.max()):
            going = np.flatnonzero(lengths > step)
            token, is_open = firsts[going] + step, self.goes_on[last[going]]
            # The state is the token, and inside a name also its first token and the one before.
            state = parts[token, 0] + parts[opened[going] * is_open, 1] + parts[(token - 1) * is_open, 2] + bias
            scores = self.upper.predict(self.upper.ops.maxout(state)[0])
            scores += self.penalties[(lengths[going] == step + 1).astype(np.intp), last[going]]
            moves[token] = last[going] = chosen = scores.argmax(1)
            opened[going] = np.where(self.begins[chosen], token, opened[going])
        tags = [self.tags[move] for move in moves.tolist()]
        return [tags[first : first + length] for first, length in zip(firsts.tolist(), lengths.tolist(), strict=True)]
