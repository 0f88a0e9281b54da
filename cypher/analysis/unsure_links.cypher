// The links that are least sure, with the other entities that they may mean. `kgbuild pin` settles one.
MATCH (sentence)-[:HAS_MENTION]->(mention:Mention)-[link:REFERS_TO]->(entity)
WHERE link.probability < 1 AND mention.source <> 'pronoun'
WITH sentence, mention, link, entity ORDER BY link.probability, mention.id LIMIT 25
RETURN mention.doc AS doc, mention.text AS name, entity.id AS entity, link.probability AS probability,
       COLLECT { MATCH (mention)-[may:MAY_REFER_TO]->(other) RETURN other.id ORDER BY may.probability DESC } AS others,
       sentence.text AS sentence
