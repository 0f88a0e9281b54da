import spacy
from spacy.tokens import Doc

from kgbuild.parse.parser import Job, parse_in_batches
from kgbuild.read.documents import Document
from kgbuild.runtime.conda import spacy_model

TEXT = (
    "There is a bank in Leeds. Anna Berg has banked there since May 2001, and she has leaves to rake. "
    "Let's go, we're gonna be late. That is Anna's dog; it's late. He leaves. I ain't sure that that was there."
)


def test_the_parse_is_that_of_stock_spacy():
    nlp = spacy.load(spacy_model("en_core_web_md"))
    (((_, sentences),),) = parse_in_batches([Job(Document("", TEXT), "en", "en_core_web_md")])
    assert len(sentences) == 6
    for one in sentences:
        doc = nlp(Doc(nlp.vocab, one.tokens, sent_starts=[place == 0 for place in range(len(one.tokens))]))
        stock = [(token.lemma_, token.pos_, token.tag_, token.dep_, token.head.i) for token in doc]
        assert list(zip(one.lemmas, one.pos, one.tags, one.deps, one.heads, strict=True)) == stock
        assert one.entities == [(name.start, name.end, name.label_) for name in doc.ents]
