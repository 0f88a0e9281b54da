// Every document, with how many sentences and candidates it has.
MATCH (document:Document)
RETURN document.id AS id, document.language AS language, COUNT { (document)-[:HAS_SENTENCE]->() } AS sentences,
       COUNT { (candidate:Candidate WHERE candidate.doc = document.id AND candidate.relation IS NOT NULL) } AS candidates,
       document.source AS source
ORDER BY id
