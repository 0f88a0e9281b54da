// The types of the mentions that an open predicate relates, where a sentence states it plainly.
MATCH (subject)<-[:SUBJECT]-(candidate:Candidate {relation: $relation})-[:OBJECT]->(object)
WHERE candidate.way <> 'lowest verb'
RETURN subject.type AS subject, object.type AS object
