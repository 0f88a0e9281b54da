// What a candidate needs to know of its mentions.
MATCH (mention:Mention)<-[:HAS_MENTION]-(sentence) WHERE elementId(mention) IN $nodes
OPTIONAL MATCH (mention)-[link:REFERS_TO]->(entity)
RETURN collect([elementId(mention), mention.id, mention.doc, mention.start, mention.end, entity.id, entity.key,
                link.probability, sentence.wording]) AS mentions
