// Starts or ends the loading of a file.
MERGE (source:Source {id: $file})
SET source.kind = $kind, source.checksum = $checksum
RETURN elementId(source) AS node
