// The candidates that have a label.
MATCH (:Label)-[:LABELS]->(candidate) WHERE candidate.label IS NOT NULL
WITH DISTINCT candidate ORDER BY candidate.doc
RETURN elementId(candidate) AS node
