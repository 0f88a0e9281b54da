// Proposed infobox values that are near even odds and have no verdict: one of each attribute of each class.
MATCH (candidate:Candidate {status: 'proposed'}) WHERE candidate.probability IS NOT NULL
WITH candidate ORDER BY abs(candidate.probability - 0.5), candidate.id LIMIT 5000
WITH candidate WHERE NOT [candidate.title, candidate.attribute, candidate.value] IN
  COLLECT { MATCH (verdict:InfoboxVerdict) RETURN [verdict.doc, verdict.attribute, verdict.value] }
WITH candidate.class AS class, candidate.attribute AS attribute, collect(candidate)[0] AS candidate
WITH candidate ORDER BY abs(candidate.probability - 0.5), candidate.id LIMIT $most
MATCH (candidate)-[:OBJECT]->(mention)<-[:HAS_MENTION]-(sentence)
RETURN candidate.doc AS doc, candidate.probability AS probability, sentence.text AS sentence,
       candidate.attribute + '(' + candidate.title + ', ' + candidate.value + ')' AS claim,
       [[mention.start - sentence.start, mention.end - sentence.start]] AS spans,
       candidate {.title, .template, .attribute, .value} AS row
