// The most frequent predicates of open relations. `kgbuild promote PREDICATE` makes one a relation of the schema.
MATCH (subject)<-[:SUBJECT]-(fact:Fact)-[:OBJECT]->(object)
WHERE fact.relation STARTS WITH 'open:' AND fact.published IS NOT NULL
WITH fact, subject, object ORDER BY fact.probability DESC, fact.id
RETURN substring(fact.relation, 5) AS predicate, count(*) AS facts,
       collect(subject.name + ' > ' + object.name)[..3] AS examples
ORDER BY facts DESC, predicate LIMIT 100
