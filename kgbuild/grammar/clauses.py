"""A verb with its auxiliaries, and whether its clause states something as a fact."""

import re
from dataclasses import dataclass
from functools import cached_property

from kgbuild.text import Sentence

NEGATIONS = {"not", "n't", "n’t", "never", "neither", "nicht", "nie", "niemals", "kein", "keine", "weder"}
_DENIALS = NEGATIONS | {"no", "nor", "keinen", "keinem", "keiner", "keineswegs"}
_HEDGES = frozenset(
    "allegedly almost nearly perhaps maybe possibly angeblich fast beinahe vielleicht womöglich".split()
)
_CONDITIONS = frozenset("if unless whether until provided lest wenn falls ob sofern ehe damit um ohne statt".split())
_MODALS = frozenset(
    "would could might may should must can ought 'd ’d würde würden könnte könnten hätte hätten wäre wären "
    "dürfte".split()
)
# What follows these is not the writer's claim.
_DOUBTS = frozenset(
    "deny doubt hope wish fear suppose imagine assume speculate ask wonder expect predict suspect rumor rumour allege "
    "bestreiten dementieren bezweifeln hoffen wünschen fürchten befürchten vermuten fragen erwarten spekulieren".split()
)
SUBJECTS = ("nsubj", "nsubjpass", "sb")


@dataclass
class Clause:
    sentence: Sentence
    verb: int  # the one that carries the meaning

    @cached_property
    def chain(self) -> list[int]:
        """The verb, and in German the auxiliaries above it."""
        sentence, chain = self.sentence, [self.verb]
        while sentence.deps[chain[-1]] in ("oc", "pd") and is_auxiliary(sentence, sentence.heads[chain[-1]]):
            chain.append(sentence.heads[chain[-1]])
        return chain

    @cached_property
    def parts(self) -> list[int]:
        return [child for verb in self.chain for child in self.sentence.children[verb] if child not in self.chain]

    def with_role(self, *roles: str) -> list[int]:
        return [part for part in self.parts if self.sentence.deps[part] in roles]

    @cached_property
    def joined_to(self) -> Clause | None:
        """The clause whose subject and auxiliaries this one shares, as in "A bought B and sold C"."""
        sentence, top = self.sentence, self.chain[-1]
        if sentence.deps[top] not in ("conj", "cj") or self.with_role(*SUBJECTS):
            return None
        above = sentence.heads[top]
        return Clause(sentence, sentence.heads[above] if sentence.deps[above] == "cd" else above)

    @cached_property
    def subjects(self) -> list[int]:
        sentence, top = self.sentence, self.chain[-1]
        if own := self.with_role(*SUBJECTS):
            return own
        if sentence.tags[top] in ("VBN", "VBG") and sentence.deps[top] == "acl":
            return [sentence.heads[top]]
        if sentence.tags[top] == "VBN" and sentence.deps[top] == "advcl":
            return Clause(sentence, sentence.heads[top]).subjects
        return self.joined_to.subjects if self.joined_to else []

    @cached_property
    def is_passive(self) -> bool:
        sentence = self.sentence
        if self.with_role("nsubjpass", "auxpass", "agent", "sbp"):
            return True
        if sentence.tags[self.verb] not in ("VBN", "VVPP") or self.with_role("dobj", "oa"):
            return False
        if sentence.deps[self.verb] in ("acl", "advcl") and not self.with_role("aux"):
            return True
        helpers = [sentence.lemmas[verb] for verb in self.chain[1:]]
        return "werden" in helpers or not helpers and bool(self.joined_to and self.joined_to.is_passive)

    @cached_property
    def name(self) -> str:
        """The lemma with its particle: "take_over", "abspalten"."""
        sentence, lemma = self.sentence, self.sentence.lemmas[self.verb].lower()
        if sentence.language == "de":
            if sentence.tags[self.verb] == "VVPP" and lemma == sentence.words[self.verb]:
                lemma = re.sub("^(ab|an|auf|aus|ein|mit|vor|zu|zurück)ge(.+?)(en|e?t)$", r"\1\2en", lemma)
            return "".join(sentence.words[part] for part in self.with_role("svp")) + _infinitive(lemma)
        return "_".join([lemma, *(sentence.words[part] for part in self.with_role("prt"))])

    @cached_property
    def is_future(self) -> bool:
        sentence = self.sentence
        if sentence.tags[self.verb] == "VVINF":
            return len(self.chain) > 1
        return any(sentence.words[part] in ("will", "'ll", "’ll", "shall") for part in self.with_role("aux"))

    @cached_property
    def is_asserted(self) -> bool:
        """False where it is negated, conditional, questioned, merely possible, or only planned."""
        sentence = self.sentence
        if sentence.text.rstrip("\"'”“’»«) ").endswith("?") and sentence.deps[self.chain[-1]] not in (
            "relcl",
            "rc",
            "acl",
        ):
            return False
        return not self._is_denied() and not self._is_unreal()

    def _is_denied(self) -> bool:
        sentence = self.sentence
        arguments = self.with_role(*SUBJECTS, "dobj", "oa", "attr", "pd", "prep", "mo", "advmod")
        near = [
            *self.parts,
            *(child for part in arguments if not is_verb(sentence, part) for child in sentence.children[part]),
        ]
        return any(
            sentence.words[token] in _DENIALS and sentence.words[token + 1 : token + 2] not in (["only"], ["nur"])
            for token in near
        )

    def _is_unreal(self) -> bool:
        sentence, words, top = self.sentence, self.sentence.words, self.chain[-1]
        helpers = [*self.chain, *self.with_role("aux", "auxpass")]
        if any(words[one] in _MODALS or sentence.tags[one] in ("VMFIN", "TO", "VVIZU") for one in helpers):
            return True
        if self.with_role("pm") or self._is_condition() or any(words[part] in _HEDGES for part in self.parts):
            return True
        if any(
            is_verb(sentence, part) and Clause(sentence, part)._is_condition(True)
            for part in self.with_role("advcl", "mo")
        ):
            return True
        if self.joined_to:
            is_bare = sentence.tags[self.verb] in ("VB", "VVINF") and not self.joined_to.is_asserted
            return is_bare or self.joined_to._is_unreal()
        above = sentence.heads[top]
        if sentence.deps[top] in ("ccomp", "xcomp", "oc", "acl", "re"):
            if sentence.lemmas[above].lower() in _DOUBTS or sentence.deps[top] == "xcomp":
                return True
            return is_verb(sentence, above) and not Clause(sentence, above).is_asserted
        return False

    def _is_condition(self, of_another: bool = False) -> bool:
        """ "Until", "um" and "damit" leave their own clause open, but not the one that it belongs to."""
        sentence, top = self.sentence, self.chain[-1]
        marks = {sentence.words[part] for part in self.with_role("mark", "cp")} & _CONDITIONS
        if of_another:
            marks &= {"if", "unless", "provided", "wenn", "falls", "sofern"}
        # "Had A bought B, ...", "Kauft A B, ..."
        is_inverted = (
            0 in (top, *self.with_role("aux")) and sentence.deps[top] in ("advcl", "mo") and self.with_role(*SUBJECTS)
        )
        return bool(marks or is_inverted)


def is_verb(sentence: Sentence, token: int) -> bool:
    return sentence.pos[token] in ("VERB", "AUX")


def is_auxiliary(sentence: Sentence, token: int) -> bool:
    if sentence.deps[token] in ("aux", "auxpass"):
        return True
    below = (child for child in sentence.children[token] if sentence.deps[child] in ("oc", "pd"))
    return sentence.tags[token][:2] in ("VA", "VM") and any(is_verb(sentence, child) for child in below)


def is_asserted(sentence: Sentence, token: int) -> bool:
    """Whether the clause that a token is in states a fact: one that is not negated, conditional or questioned."""
    verb = next((one for one in sentence.ancestors(token) if is_verb(sentence, one)), None)
    if verb is None:
        return not sentence.text.endswith("?")
    while is_auxiliary(sentence, verb) and sentence.language == "de":
        verb = next(
            one for one in sentence.children[verb] if sentence.deps[one] in ("oc", "pd") and is_verb(sentence, one)
        )
    return Clause(sentence, verb).is_asserted


def _infinitive(lemma: str) -> str:
    """The German lemmatiser leaves some finite forms as they are."""
    for ending, regular in (
        ("lässt", "lassen"),
        ("nimmt", "nehmen"),
        ("nahm", "nehmen"),
        ("hält", "halten"),
        ("gibt", "geben"),
    ):
        if lemma.endswith(ending):
            return lemma.removesuffix(ending) + regular
    return lemma
