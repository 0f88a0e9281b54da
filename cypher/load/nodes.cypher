// The user's nodes with a label that have a name, each with the relationships that leave it.
MATCH (node:$($label)) WHERE node[$name] IS NOT NULL
RETURN elementId(node) AS node, node[$id] AS id, node[$name] AS name, node[$aliases] AS aliases,
       node[$popularity] AS popularity, node[$description] AS description,
       [(node)-[edge]->(other:!Entity) | [type(edge), elementId(other)]] AS relationships
