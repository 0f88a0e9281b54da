// The files that are loaded. One whose loading was interrupted has no checksum.
MATCH (source:Source)
RETURN source.id AS file, source.kind AS kind, source.checksum AS checksum,
       coalesce(source.rows, COUNT { (source)<-[:FROM_SOURCE]-() }) AS rows, elementId(source) AS node
ORDER BY file
