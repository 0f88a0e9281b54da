// Published facts that another sentence is labelled against or a rule votes against, or that hold both ways round.
CALL () {
  MATCH (fact:Fact)<-[:SUPPORTS]-(candidate) WHERE fact.published IS NOT NULL AND candidate.label = false
  RETURN fact, 'labelled false in ' + candidate.doc AS conflict
  UNION
  MATCH (fact:Fact)<-[:SUPPORTS]-(candidate)<-[:VOTES_ON]-(vote {label: false}) WHERE fact.published IS NOT NULL AND candidate.label IS NULL
  RETURN fact, vote.rule + ' votes against it in ' + candidate.doc AS conflict
  UNION
  MATCH (fact:Fact)-[:SUBJECT]->(subject)<-[:OBJECT]-(other:Fact)-[:SUBJECT]->(object)<-[:OBJECT]-(fact)
  WHERE fact.published IS NOT NULL AND other.published IS NOT NULL AND other.relation = fact.relation AND fact.id < other.id
  RETURN fact, 'the reverse is published too' AS conflict
  UNION
  MATCH (fact:Fact)-[:SUBJECT]->()<-[:SUBJECT]-(other:Fact)-[:OBJECT]->(rival)
  WHERE fact.published IS NOT NULL AND other.relation = fact.relation AND other.support >= 0.5
    AND EXISTS { (fact)<-[:OVER]-({function: 'at_most_one'})-[:OVER]->(other) }
  RETURN fact, 'only one can hold, and sentences also say ' + rival.name AS conflict
}
RETURN fact.relation AS relation,
       COLLECT { MATCH (fact)-[a:SUBJECT|OBJECT|ARGUMENT]->(entity) RETURN entity.name ORDER BY a.position } AS arguments,
       fact.probability AS probability, conflict
ORDER BY probability DESC, relation, arguments, conflict LIMIT 100
