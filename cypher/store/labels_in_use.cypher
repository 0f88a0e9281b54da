// Which of kgbuild's labels some node already has.
CALL db.labels() YIELD label
WHERE label IN $labels AND EXISTS { MATCH (:$(label)) }
RETURN label ORDER BY label
