// The documents that changed, and those that share an entity with a change.
CALL () {
  MATCH (origin:Pending:Document) RETURN origin
  UNION
  MATCH (:Pending:Entity)<-[:REFERS_TO]-()<-[:HAS_MENTION]-()<-[:HAS_SENTENCE]-(origin) RETURN origin
}
RETURN elementId(origin) AS origin, COUNT { (origin)-[:HAS_SENTENCE]->() } AS size
