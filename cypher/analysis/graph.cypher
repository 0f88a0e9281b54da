// The likeliest facts, as a graph.
MATCH path = (:Entity)-[fact WHERE fact.evidence IS NOT NULL]->(:Entity)
RETURN path ORDER BY fact.probability DESC LIMIT 60
