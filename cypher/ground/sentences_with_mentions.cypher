// The sentences of some documents' candidates, each with all its mentions.
MATCH (document) WHERE elementId(document) IN $origins
MATCH (candidate:Candidate) USING INDEX SEEK candidate:Candidate(doc, relation)
WHERE candidate.doc = document.id AND candidate.relation IN $relations
MATCH (candidate)-[:SUBJECT|OBJECT|ARGUMENT]->()<-[:HAS_MENTION]-(sentence)
WITH DISTINCT sentence
MATCH (sentence)<-[:HAS_SENTENCE]-(document)
RETURN document.language AS language, properties(sentence) AS sentence,
       [(sentence)-[:HAS_MENTION]->(mention) | properties(mention)] AS mentions
