// Sentences that mention one entity from each of some lists, with the spans and the tokens between them.
MATCH (entity:Entity)<-[:REFERS_TO]-()<-[:HAS_MENTION]-(sentence) WHERE entity.id IN $entities[0]
WITH DISTINCT sentence
WITH sentence, [ids IN $entities | [(sentence)-[:HAS_MENTION]->(mention) WHERE mention.entity IN ids | mention][0]] AS mentions
WHERE all(mention IN mentions WHERE mention IS NOT NULL)
UNWIND mentions AS mention
WITH sentence, collect([mention.start - sentence.start, mention.end - sentence.start]) AS spans,
     max(mention.first) - min(mention.stop) AS gap
RETURN sentence.doc AS doc, sentence.text AS text, spans, gap ORDER BY gap, sentence.id LIMIT 3
