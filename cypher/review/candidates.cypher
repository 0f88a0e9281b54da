// Unlabelled candidates that are near even odds: one of each wording, and the relations in turn.
MATCH (candidate:Candidate)
WHERE candidate.relation IN $relations AND candidate.label IS NULL AND candidate.probability IS NOT NULL
WITH candidate ORDER BY abs(candidate.probability - 0.5), candidate.id LIMIT 5000
WITH candidate WHERE NOT EXISTS {
  (label:Label {doc: candidate.doc}) WHERE label.spans = candidate.spans AND label.relation = toLower(candidate.relation)
}
WITH candidate.relation AS relation, candidate.wording AS wording, collect(candidate)[0] AS candidate
WITH relation, candidate ORDER BY abs(candidate.probability - 0.5), candidate.id
WITH relation, collect(candidate)[..$most] AS candidates
UNWIND range(0, size(candidates) - 1) AS turn
WITH candidates[turn] AS candidate, turn ORDER BY turn, abs(candidate.probability - 0.5), candidate.id LIMIT $most
CALL (candidate) {
  MATCH (candidate)-[argument:SUBJECT|OBJECT|ARGUMENT]->(mention)<-[:HAS_MENTION]-(sentence)<-[:HAS_SENTENCE]-(document)
  WITH * ORDER BY argument.position
  RETURN document, min(sentence.start) AS start, max(sentence.end) AS end, collect(mention) AS mentions,
         collect([argument.role, mention.start, mention.end]) AS arguments
}
RETURN candidate.doc AS doc, candidate.probability AS probability, arguments,
       candidate.relation + '(' + reduce(all = mentions[0].text, one IN mentions[1..] | all + ', ' + one.text) + ')' AS claim,
       substring(document.text, start, end - start) AS sentence, [one IN mentions | [one.start - start, one.end - start]] AS spans,
       candidate {.doc, .relation} AS row
