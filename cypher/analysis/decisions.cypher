// Every pin, merge and split. `kgbuild revoke ID` takes one back.
MATCH (decision:LinkDecision)
RETURN decision.id AS id, decision.kind AS kind, decision.doc AS doc, coalesce(decision.key, decision.source) AS of,
       CASE decision.entity WHEN '' THEN null ELSE decision.entity END AS entity
ORDER BY kind, id, doc, of
