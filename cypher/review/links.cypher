// The least sure links to loaded entities that have no label: one of each name.
MATCH (mention:Mention) WHERE mention.chance < 1 AND mention.source <> 'pronoun' AND NOT mention.type IN $unlinked
WITH mention ORDER BY mention.chance, mention.id LIMIT 5000
WITH mention WHERE NOT EXISTS {
  (label:Label {doc: mention.doc}) WHERE label.relation IS NULL AND label.spans = [mention.start, mention.end]
}
WITH mention.key AS key, collect(mention)[0] AS mention
WITH mention ORDER BY mention.chance, mention.id LIMIT $most
MATCH (sentence)-[:HAS_MENTION]->(mention)-[:REFERS_TO]->(entity)
RETURN mention.doc AS doc, mention.chance AS probability, 'Which is ' + mention.text + '?' AS claim, sentence.text AS sentence,
       [[mention.start - sentence.start, mention.end - sentence.start]] AS spans,
       CASE WHEN entity:LoadedEntity THEN entity.id END AS entity,
       COLLECT {
         MATCH (mention)-[link:REFERS_TO|MAY_REFER_TO]->(option:LoadedEntity)
         RETURN option {.id, .name, .description} ORDER BY link.probability DESC, option.id
       } AS options,
       {doc: mention.doc, span: [mention.start, mention.end]} AS row
