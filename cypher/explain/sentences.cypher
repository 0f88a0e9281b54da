// A few sentences that hold all of some words. It reads every document.
MATCH (document:Document) WHERE all(word IN $words WHERE toLower(document.text) CONTAINS word)
MATCH (document)-[:HAS_SENTENCE]->(sentence) WHERE all(word IN $words WHERE toLower(sentence.text) CONTAINS word)
RETURN sentence.doc AS doc, sentence.text AS text LIMIT 3
