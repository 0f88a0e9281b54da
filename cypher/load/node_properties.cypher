// The properties that nodes with a label have.
MATCH (node:$($label))
UNWIND keys(node) AS key
RETURN DISTINCT key ORDER BY key
