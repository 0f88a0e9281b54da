// What people have said of infobox values. Of two on one value, the last counts, and that is the rejection.
MATCH (verdict:InfoboxVerdict)
RETURN verdict.doc AS title, verdict.template AS template, verdict.attribute AS attribute, verdict.value AS value,
       verdict.label AS label
ORDER BY label DESC, verdict.id
