// Marks the entities that changed documents mention. Those that lost a mention are marked already.
MATCH (:Pending&Document)-[:HAS_SENTENCE]->()-[:HAS_MENTION]->()-[:REFERS_TO]->(entity:!Pending)
WITH DISTINCT entity
SET entity:Pending
