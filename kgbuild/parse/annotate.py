"""A spaCy model's tags, parse and names for sentences that are already tokenised, in half of its usual time."""

from typing import Any

import spacy
from spacy.language import Language
from spacy.matcher import Matcher
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc
from thinc.api import Model, NumpyOps

from kgbuild.parse.recogniser import Recogniser
from kgbuild.text import Sentence

_RULED = ["attribute_ruler", "lemmatizer"]
_ENGLISH = ["tok2vec", "tagger", "parser", *_RULED, "ner"]
_KEY, _RESULT = ["ORTH", "TAG", "DEP"], ["LEMMA", "POS", "TAG", "DEP"]
_FOLLOWS_FROM_KEY = {*_KEY, "LOWER", "IS_SPACE"}
_MOST_REMEMBERED = 200_000
_BATCH = 48  # sentences; more would not fit the processor's cache


class Annotator:
    def __init__(self, model: str) -> None:
        self.nlp, ops = spacy.load(model), NumpyOps(use_blis=False)  # NumPy's own BLAS is up to three times as fast
        for _, component in self.nlp.pipeline:
            if isinstance(network := getattr(component, "model", None), Model):
                for layer in network.walk():
                    layer.ops = ops if type(layer.ops) is NumpyOps else layer.ops
        if isinstance(self.nlp.tokenizer, Tokenizer):
            self.nlp.tokenizer.max_cache_size = _MOST_REMEMBERED
        self._contexts, self._recogniser = _context_matcher(self.nlp), Recogniser.of(self.nlp)
        self._known: dict[tuple[int, ...], tuple[str, ...]] = {}

    def annotate(self, sentences: list[Sentence]) -> None:
        if not sentences:
            return
        skipped = _RULED * (self._contexts is not None) + ["ner"] * bool(self._recogniser)
        docs = list(self.nlp.pipe(map(self._doc, sentences), batch_size=_BATCH, disable=skipped))
        names = self._recogniser.tag(docs, _BATCH) if self._recogniser else map(_names, docs)
        for sentence, doc, results, ner in zip(sentences, docs, self._results(docs), names, strict=True):
            lemmas, sentence.pos, sentence.tags, sentence.deps = map(list, zip(*results, strict=True))
            sentence.lemmas = [lemma or word for lemma, word in zip(lemmas, sentence.tokens, strict=True)]
            steps = doc.to_array("HEAD").astype("int64").tolist()
            root = steps.index(0)
            sentence.heads = [token + step if step else root for token, step in enumerate(steps)]
            sentence.ner = ner

    def _doc(self, sentence: Sentence) -> Doc:
        starts: list[Any] = [True] + [False] * (len(sentence.tokens) - 1)  # so that the parser builds one tree
        return Doc(self.nlp.vocab, sentence.tokens, sent_starts=starts)

    def _results(self, docs: list[Doc]) -> list[list[tuple[str, ...]]]:
        """The rules for lemmas and parts of speech run once for each word with its tag and role, not on each token."""
        if self._contexts is None:
            return list(map(self._read, docs))
        if len(self._known) > _MOST_REMEMBERED:
            self._known.clear()
        keys = [list(map(tuple, doc.to_array(list(_KEY)).tolist())) for doc in docs]
        if new := list({key for its in keys for key in its} - self._known.keys()):
            strings = self.nlp.vocab.strings
            # A full stop after each keeps them from being each other's context.
            words, tags, deps = ([text for key in new for text in (strings[key[at]], ".")] for at in range(3))
            ruled = self._ruled(Doc(self.nlp.vocab, words, tags=tags, deps=deps, heads=[0] * len(words)))
            self._known.update(zip(new, ruled[::2], strict=True))
        return [
            self._ruled(doc) if self._contexts(doc) else [self._known[key] for key in its]
            for doc, its in zip(docs, keys, strict=True)
        ]

    def _ruled(self, doc: Doc) -> list[tuple[str, ...]]:
        for name in _RULED:
            doc = self.nlp.get_pipe(name)(doc)
        return self._read(doc)

    def _read(self, doc: Doc) -> list[tuple[str, ...]]:
        return [tuple(map(self.nlp.vocab.strings.__getitem__, row)) for row in doc.to_array(list(_RESULT)).tolist()]


def _names(doc: Doc) -> list[str]:
    return [f"{token.ent_iob_}-{token.ent_type_}" if token.ent_type else "" for token in doc]


def _context_matcher(nlp: Language) -> Matcher | None:
    """Finds where a rule looks at several tokens. None for a model whose rules might read anything else."""
    if nlp.pipe_names != _ENGLISH or getattr(nlp.get_pipe("lemmatizer"), "mode", None) != "rule":
        return None
    rules = nlp.get_pipe("attribute_ruler").patterns  # type: ignore[attr-defined]
    patterns = [pattern for rule in rules for pattern in rule["patterns"]]
    if not {key for pattern in patterns for token in pattern for key in token} <= _FOLLOWS_FROM_KEY:
        return None
    matcher = Matcher(nlp.vocab)
    matcher.add("context", [pattern for pattern in patterns if len(pattern) > 1])
    return matcher
