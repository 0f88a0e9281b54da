// All that some rules derived.
MATCH ()-[derivation:DERIVED_FROM]->() WHERE derivation.rule IN $rules
RETURN elementId(derivation) AS derivation
