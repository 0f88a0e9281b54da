// Deletes derivations, and gives the nodes that had them.
MATCH (node)-[derivation:DERIVED_FROM]->() WHERE elementId(derivation) IN $derivations
DELETE derivation
RETURN DISTINCT elementId(node) AS node
