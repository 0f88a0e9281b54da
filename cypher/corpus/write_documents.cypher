// Writes documents with their sentences and mentions.
UNWIND $rows AS row
MERGE (document:Document {id: row.document.id})
SET document = row.document, document:Pending
REMOVE document:WikiPage:Untaught
FOREACH (_ IN CASE WHEN row.page THEN [1] ELSE [] END | SET document:WikiPage:Untaught)
WITH document, row
UNWIND row.sentences AS part
CREATE (document)-[:HAS_SENTENCE]->(sentence:Sentence)
SET sentence = part.sentence
WITH sentence, part
UNWIND part.mentions AS found
CREATE (sentence)-[:HAS_MENTION]->(mention:Mention)
SET mention = found
WITH mention, found
MATCH (entity:Entity {id: found.entity})
CREATE (mention)-[:REFERS_TO {probability: found.confidence}]->(entity)
