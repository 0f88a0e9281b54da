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
MATCH (fact)-[:SUBJECT|ARGUMENT {position: 0}]->(first)
MATCH (fact)-[argument:SUBJECT|OBJECT|ARGUMENT]->(other) WHERE argument.position > 0 OR size(fact.keys) = 1
CREATE (first)-[:$(toUpper(fact.relation) + CASE WHEN toUpper(fact.relation) IN $reserved THEN '_FACT' ELSE '' END) {
  fact: fact.id, role: argument.role, probability: fact.probability, evidence: evidence, sources: sources
}]->(other)
