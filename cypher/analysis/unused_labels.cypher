// Labels that reach no candidate, and why.
MATCH (label:Label)-[:FROM_SOURCE]->(source)
OPTIONAL MATCH (document:Document {id: label.doc})
WITH label, source, CASE WHEN document IS NULL THEN 'its document is not stored' ELSE label.problem END AS problem
WHERE problem IS NOT NULL
RETURN source.id AS file, label.doc AS doc, label.relation AS relation, label.spans AS spans, label.label AS label, problem
ORDER BY file, doc, spans
