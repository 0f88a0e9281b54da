// The decisions about the same names or entities as some new ones.
UNWIND $rows AS row
MATCH (old:LinkDecision) WHERE old.source = row.source OR old.doc = row.doc AND old.key = row.key
RETURN DISTINCT old.id AS id
