// The mentions of each sentence that has more than a few.
MATCH (sentence:Sentence) WHERE COUNT { (sentence)-[:HAS_MENTION]->() } > $few
RETURN sentence.doc AS doc,
       COLLECT { MATCH (sentence)-[:HAS_MENTION]->(one) RETURN one {.type, .start, .first, .stop} ORDER BY one.start } AS mentions
