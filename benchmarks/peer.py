"""The peer for quality: stock spaCy, and a logistic regression for each relation on word and dependency features."""

from collections import defaultdict
from itertools import permutations

import spacy
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from kgbuild.runtime.conda import spacy_model

MODEL = "en_core_web_md"


def pairs(documents, labels_of_mentions, pronouns):
    nlp = spacy.load(spacy_model(MODEL))
    for document, doc in zip(documents, nlp.pipe(one["text"] for one in documents), strict=True):
        for sentence in doc.sents:
            mentions = [span for span in sentence.ents if span.label_ in labels_of_mentions]
            mentions += [
                doc[t.i : t.i + 1] for t in sentence if pronouns and t.tag_ in ("PRP", "PRP$", "WP", "WDT", "WRB")
            ]
            for a, b in permutations(mentions, 2):
                yield document["id"], (a.start_char, a.end_char), (b.start_char, b.end_char), features(a, b)


def features(a, b):
    left, right = sorted((a, b), key=lambda span: span.start)
    doc, order = a.doc, a.start < b.start
    ups = [[span.root, *span.root.ancestors] for span in (a, b)]
    path = [f"{side}{t.dep_}" for side in (0, 1) for t in ups[side] if t not in ups[1 - side]]
    words = [t.lemma_ for side in (0, 1) for t in ups[side][1:] if t not in ups[1 - side][1:]]
    found = [
        f"types {a.label_ or a.text.lower()} {b.label_ or b.text.lower()} {order}",
        f"path {path}",
        f"words {words}",
    ]
    found += [f"gap {min(right.start - left.end, 20) // 2}", *(f"on path {word}" for word in words)]
    found += [f"top {t.lemma_}" for t in ups[0] if t in ups[1]][:1]
    found += [f"between {order} {t.lemma_}" for t in doc[left.end : right.start]]
    found += [f"left {t.lemma_}" for t in doc[max(0, left.start - 2) : left.start]]
    return dict.fromkeys(found + [f"right {t.lemma_}" for t in doc[right.end : right.end + 2]], 1)


def verdict(labels, relation, a, b):
    for label in labels:
        for x, y in [(a, b), (b, a)][: 1 + (relation == "spouse")] if "label" in label else ():
            if all(s[0] < t[1] and t[0] < s[1] for s, t in ((x, label["subject"]), (y, label["object"]))):
                return label["label"]
    spans = [label["complete"] for label in labels if "complete" in label]
    return False if any(start <= min(a + b) and max(a + b) <= end for start, end in spans) else None


def predict(documents, labels, types, pronouns):
    """Rows like those of `kgbuild export mentions`."""
    found, by_relation = list(pairs(documents, types, pronouns)), defaultdict(lambda: defaultdict(list))
    matrix = DictVectorizer().fit_transform([row[3] for row in found])
    matrix.indices, matrix.indptr = matrix.indices.astype("int32"), matrix.indptr.astype("int32")
    for label in labels:
        by_relation[label["relation"]][label["doc"]].append(label)
    for relation, by_doc in by_relation.items():
        truth = {
            n: v for n, (doc, a, b, _) in enumerate(found) if (v := verdict(by_doc[doc], relation, a, b)) is not None
        }
        model = LogisticRegression(max_iter=1000, class_weight={False: 1, True: 3}).fit(
            matrix[list(truth)], list(truth.values())
        )
        for (doc, a, b, _), probability in zip(found, model.predict_proba(matrix)[:, 1].tolist(), strict=True):
            if probability >= 0.05:
                yield {"doc": doc, "relation": relation, "subject": a, "object": b, "probability": probability}
