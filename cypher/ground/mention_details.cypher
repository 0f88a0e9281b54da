// What a candidate needs to know of its mentions.
MATCH (mention:Mention)<-[:HAS_MENTION]-(sentence) WHERE elementId(mention) IN $nodes
RETURN collect([elementId(mention), mention.id, mention.doc, mention.start, mention.end, mention.entity,
                mention.confidence, sentence.wording]) AS mentions
