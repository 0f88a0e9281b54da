// The entities whose published facts have changed.
MATCH (entity:Retied)
RETURN elementId(entity) AS node
