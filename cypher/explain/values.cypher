// The values that were found for one attribute of some articles, each with its entity.
MATCH (page:Entity)<-[:SUBJECT]-(fact:Fact {relation: $relation})<-[:SUPPORTS]-(candidate) WHERE page.id IN $ids
MATCH (fact)-[:OBJECT]->(entity)
RETURN candidate.value AS value, entity.id AS id ORDER BY candidate.probability DESC, value
