// The labels of the user's own nodes.
CALL db.labels() YIELD label
WHERE NOT label IN $own
RETURN label ORDER BY label
