// What some rules derived from some origins.
MATCH (origin)<-[derivation:DERIVED_FROM]-(node)
WHERE elementId(origin) IN $origins AND derivation.rule IN $rules
RETURN derivation.rule AS rule, elementId(origin) AS origin, node.id AS id, elementId(derivation) AS derivation
