// Publishes facts, as a relationship from the first argument to each of the others, or to itself if it is alone.
MATCH (fact) WHERE elementId(fact) IN $nodes AND fact.probability >= $threshold
MERGE (change:Change {id: fact.id})
SET fact.published = fact.probability, change.relation = fact.relation,
    change.names = COLLECT { MATCH (fact)-[a:SUBJECT|OBJECT|ARGUMENT]->(entity) RETURN entity.name ORDER BY a.position }
WITH fact
CALL (fact) {
  MATCH (fact)<-[:SUPPORTS]-(candidate)-[:SUBJECT|ARGUMENT {position: 0}]->()<-[:HAS_MENTION]-(sentence)
        <-[:HAS_SENTENCE]-(document)
  WITH candidate, sentence, document.source + coalesce(', page ' + sentence.page, '') AS source
  ORDER BY coalesce(candidate.reading, 0) DESC, sentence.id
  WITH sentence.wording AS wording, collect([sentence.text, source])[0] AS best LIMIT 5
  RETURN collect(best[0]) AS evidence, collect(best[1]) AS sources
}
// A sentence that only names the arguments does not date the fact, and nor does one about a former holder.
CALL (fact) {
  MATCH (fact)<-[:SUPPORTS]-(candidate)
  WITH collect(candidate) AS candidates, max(candidate.reading) AS best
  UNWIND [one IN candidates WHERE one.reading >= 0.5 OR one.reading = best] AS candidate
  MATCH (candidate)-[:SUBJECT|ARGUMENT {position: 0}]->()<-[:HAS_MENTION]-(sentence)<-[:HAS_SENTENCE]-(document)
  WITH candidate, document, sentence, COLLECT { MATCH (candidate)-[:SUBJECT|OBJECT|ARGUMENT]->(m) RETURN m.first ORDER BY m.first } AS firsts
  WITH candidate, document, fact.relation IN $changing AND any(
    at IN range(firsts[0] - 3, firsts[-1]) WHERE at >= 0 AND sentence.tokens[at] =~ $former
      // "A former banker leads Acme" is no former head.
      AND (sentence.pos[at] = 'ADV' OR none(pos IN sentence.pos[at..firsts[-1]] WHERE pos IN ['VERB', 'AUX']))
  ) AS past
  RETURN min(CASE WHEN NOT past THEN document.dated END) AS since, max(CASE WHEN NOT past THEN document.dated END) AS last,
         min(past) AS past, [min(candidate.doc), max(candidate.doc), min(candidate.wording), max(candidate.wording)] AS witnesses
}
SET fact.since = since, fact.last = last, fact.past = CASE WHEN past THEN true END, fact.witnesses = witnesses
WITH fact, evidence, sources, fact.relation STARTS WITH 'open:' AS open, toUpper(split(fact.relation, ':')[-1]) AS type
MATCH (fact)-[:SUBJECT|ARGUMENT {position: 0}]->(first)
MATCH (fact)-[argument:SUBJECT|OBJECT|ARGUMENT]->(other) WHERE argument.position > 0 OR size(fact.keys) = 1
SET first:Retied, other:Retied
CREATE (first)-[:$(CASE WHEN open THEN 'RELATED_TO' WHEN type IN $reserved THEN type + '_FACT' ELSE type END) {
  fact: fact.id, role: argument.role, probability: fact.probability, evidence: evidence, sources: sources,
  predicate: CASE WHEN open THEN substring(fact.relation, 5) END, since: fact.since, last: fact.last
}]->(other)
