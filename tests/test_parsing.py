import pytest
import spacy
from spacy.tokens import Doc

from kgbuild.parse.parser import Job, parse_in_batches
from kgbuild.read.documents import Document
from kgbuild.runtime.conda import spacy_model

TEXT = (
    "There is a bank in Leeds. Anna Berg has banked there since May 2001, and she has leaves to rake. "
    "Let's go, we're gonna be late. That is Anna's dog; it's late. He leaves. I ain't sure that that was there."
)


GERMAN = "Die Deutsche Bahn AG kauft in Frankfurt am Main ein. Angela Merkel besuchte New York"


@pytest.mark.parametrize(("model", "text", "count"), [("en_core_web_md", TEXT, 6), ("de_core_news_md", GERMAN, 2)])
def test_the_parse_is_that_of_stock_spacy(model, text, count):
    nlp = spacy.load(spacy_model(model))
    (((_, sentences),),) = parse_in_batches([Job(Document("", text), model[:2], model)])
    assert len(sentences) == count and any(one.entities for one in sentences)
    for one in sentences:
        doc = nlp(Doc(nlp.vocab, one.tokens, sent_starts=[place == 0 for place in range(len(one.tokens))]))
        stock = [(token.lemma_, token.pos_, token.tag_, token.dep_, token.head.i) for token in doc]
        assert list(zip(one.lemmas, one.pos, one.tags, one.deps, one.heads, strict=True)) == stock
        assert one.entities == [(name.start, name.end, name.label_) for name in doc.ents]
