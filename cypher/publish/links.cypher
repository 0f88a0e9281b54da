// Names with their entities. The probability is that of the answer: of the loaded entity, or of there being none.
MATCH (mention:Mention)-[link:REFERS_TO]->(entity)
WHERE NOT mention.source IN ['pronoun', 'Infobox'] AND NOT mention.type IN $unlinked
WITH mention, entity, link,
     CASE WHEN entity:LoadedEntity THEN link.probability ELSE coalesce(mention.chance, 1.0) END AS probability
WHERE probability >= $minimum
RETURN mention.doc AS doc, [mention.start, mention.end] AS span, mention.text AS text, mention.type AS type,
       CASE WHEN entity:LoadedEntity THEN entity.id END AS entity, probability, entity.name AS name, entity.id AS id
ORDER BY doc, span, type
