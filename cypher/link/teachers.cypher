// The documents that have labelled links.
MATCH (label:Label) WHERE label.relation IS NULL
WITH DISTINCT label.doc AS id
MATCH (document:Document {id: id})
RETURN id, document.checksum AS checksum, document.settings AS settings ORDER BY id
