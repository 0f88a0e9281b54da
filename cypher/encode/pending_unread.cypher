// The changed documents that the encoder has not read.
MATCH (document:Pending:Document) WHERE coalesce(document.encodedBy, '') <> $version
RETURN document.id AS id ORDER BY id
