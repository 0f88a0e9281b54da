// Projects the loaded and the published facts. FastRP seeds a node's starting vector with its id in the projection.
// That is a number made from the entity's id, so the space is the same after a restart, a refresh or a rebuild.
CALL () {
  MATCH (subject)-[:LOADED_FACT]->(object)
  RETURN subject.number AS source, object.number AS target
  UNION ALL
  MATCH (fact:Fact) WHERE fact.published IS NOT NULL
  MATCH (subject)<-[:SUBJECT|ARGUMENT {position: 0}]-(fact)-[other:OBJECT|ARGUMENT WHERE other.position > 0]->(object)
  RETURN subject.number AS source, object.number AS target
}
WITH source, target WHERE source <> target
WITH gds.graph.project($graph, source, target, {relationshipType: 'FACT'}) AS graph
RETURN graph.relationshipCount AS facts
