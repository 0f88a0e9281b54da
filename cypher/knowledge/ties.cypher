// The other ends of some entities' published facts: each with its vector, the rank that it passes on, and the sources.
MATCH (entity) WHERE elementId(entity) IN $nodes
RETURN elementId(entity) AS node, entity.id AS id, coalesce(entity.degree, 0) AS degree, entity.embedding AS embedding,
       coalesce(entity.ties, []) AS before,
       COLLECT {
         WITH entity WHERE COUNT { (entity)<-[:SUBJECT|OBJECT|ARGUMENT]-() } <= 20 * $most
         MATCH (entity)<-[:SUBJECT|OBJECT|ARGUMENT]-(fact) WHERE fact.published IS NOT NULL
         WITH entity, collect(fact) AS facts WHERE size(facts) <= $most
         UNWIND facts AS fact
         MATCH (fact)-[its:SUBJECT|OBJECT|ARGUMENT]->(other) WHERE other <> entity
         RETURN [
           other.id, other.embedding,
           CASE WHEN its.position = 0 THEN coalesce(other.rank, 0.15) / (1 + COUNT { (other)-[:LOADED_FACT]->() }) ELSE 0.0 END,
           coalesce(fact.witnesses, ['', '', '-', '-'])
         ]
       } AS facts
