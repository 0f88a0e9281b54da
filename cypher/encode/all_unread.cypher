// The documents whose claims are not those of this encoder.
MATCH (document:Document) WHERE coalesce(document.encodedBy, '') <> $version
RETURN document.id AS id ORDER BY id
