// How much is stored, and how much waits for `infer`.
RETURN COUNT { (:Document) } AS documents, COUNT { (:Sentence) } AS sentences, COUNT { (:Mention) } AS mentions,
       COUNT { (:Entity) } AS entities, COUNT { (:Candidate) } AS candidates, COUNT { (:Factor) } AS factors,
       COUNT { (fact:Fact WHERE fact.published IS NOT NULL) } AS facts,
       COUNT { (:Pending:Document) } AS pending_documents,
       COUNT { (label:Label WHERE label.problem IS NOT NULL) } AS unused_labels
