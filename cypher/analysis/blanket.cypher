// The Markov blanket of the fact or candidate with the id $id: its factors, and the other variables in them.
// `kgbuild export facts` gives each fact's id. In Neo4j Browser, first enter :param id => '...'
MATCH (variable:Variable {id: $id})
CALL (variable) {
  MATCH path = (variable)<-[:OVER|VOTES_ON|LABELS|SUPPORTS]-() RETURN path
  UNION
  MATCH path = (variable)<-[:OVER]-(:Factor&!Features)-[:OVER]->() RETURN path
  UNION
  MATCH path = (variable)-[:SUPPORTS]->() RETURN path
}
RETURN path LIMIT 300
