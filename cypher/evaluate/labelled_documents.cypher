// The documents that labels of relations are loaded for.
MATCH (label:Label) WHERE label.relation IS NOT NULL
RETURN DISTINCT label.doc AS doc ORDER BY doc
