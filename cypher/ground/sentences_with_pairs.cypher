// Some documents' sentences that have several mentions, with what a candidate needs to know of each.
MATCH (document)-[:HAS_SENTENCE]->(sentence)
WHERE elementId(document) IN $origins AND COUNT { (sentence)-[:HAS_MENTION]->() } > 1
RETURN elementId(document) AS origin, document.language AS language, collect([properties(sentence), [
  (sentence)-[:HAS_MENTION]->(mention) | mention {.*, argument: [
    (mention)-[link:REFERS_TO]->(entity) | [elementId(mention), mention.id, mention.doc, mention.start, mention.end,
                                            entity.id, entity.key, link.probability, sentence.wording]
  ][0]}
]]) AS sentences
