// Replaces what a search found for an article. The pages are given best first.
MATCH (article:Document {id: $id}), (project:Kgbuild)
SET article:Pending, project.dirty = true
WITH article
CALL (article) {
  MATCH (article)-[old:SEARCH_HIT]->()
  DELETE old
}
UNWIND range(1, size($pages)) AS rank
MATCH (page:Document {id: $pages[rank - 1]})
CREATE (article)-[:SEARCH_HIT {rank: rank}]->(page)
