// Marks what the loss of some nodes changes, and gives the nodes that may have to follow them.
MATCH (node) WHERE elementId(node) IN $nodes
CALL (node) {
  MATCH (node)-[:VOTES_ON|OVER|SUPPORTS]->(variable)
  SET variable:Stale, variable.score = CASE WHEN node:Vote OR node:Features THEN null ELSE variable.score END
}
CALL (node) {
  MATCH (node)-[:VOTES_ON*0..1]->(candidate:Candidate)
  MATCH (document:Document {id: candidate.doc})
  SET document:Pending
}
CALL (node) {
  MATCH (node:Candidate), (project:Kgbuild) WHERE NOT node.relation CONTAINS ':'
  SET project.changed = project.changed + 1,
      project.relabelled = project.relabelled + toInteger(node.label IS NOT NULL)
}
CALL (node) {
  MATCH (node)-[:REFERS_TO|MAY_REFER_TO]->(entity)
  SET entity:Pending
}
CALL (node) {
  MATCH (node:Document)<-[:SEARCH_HIT]-(article)
  SET article:Pending
}
CALL (node) {
  MATCH (node:Mention) WHERE node.key IS NOT NULL
  CREATE (:DueName {keys: [node.key, coalesce(node.short, node.key)]})
}
CALL (node) {
  MATCH (node)-[:HAS_SENTENCE|HAS_MENTION]->(other) RETURN other, true AS certain
  UNION
  MATCH (node)<-[:SUBJECT|OBJECT|ARGUMENT|VOTES_ON|OVER]-(other) RETURN other, NOT other:Features AS certain
  UNION
  MATCH (node)-[:SUPPORTS]->(other) RETURN other, false AS certain
  UNION
  MATCH (node:Candidate)-[:SUBJECT|OBJECT]->(other {source: 'Infobox'}) RETURN other, false AS certain
  UNION
  MATCH (node)<-[:DERIVED_FROM]-(other) RETURN other, false AS certain
}
RETURN DISTINCT elementId(other) AS node, certain
