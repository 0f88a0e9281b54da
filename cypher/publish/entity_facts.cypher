// The facts about an entity, the likeliest first. fact_rows follows.
MATCH (:Entity {id: $id})<-[:SUBJECT|OBJECT|ARGUMENT]-(fact:Fact) WHERE fact.probability >= $minimum
WITH fact ORDER BY fact.probability DESC, fact.id LIMIT $most
