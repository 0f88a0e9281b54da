// The nodes of some documents.
MATCH (document:Document) WHERE document.id IN $ids
RETURN elementId(document) AS node
