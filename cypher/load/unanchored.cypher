// Labels that are not yet tied to the sentences of their document.
MATCH (document:Document) WHERE document.id IN $ids
MATCH (label:Label {doc: document.id}) USING INDEX SEEK label:Label(doc) WHERE label.anchors IS NULL
WITH document, collect(label {.spans, .complete, .quote, .quoteStart, node: elementId(label)}) AS labels
RETURN document.text AS text, labels,
       COLLECT { MATCH (document)-[:HAS_SENTENCE]->(s) RETURN [s.start, s.end] ORDER BY s.start } AS sentences
