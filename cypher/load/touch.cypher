// Marks the documents that some labels or aliases bear on.
MATCH (row) WHERE elementId(row) IN $nodes
CALL (row) {
  MATCH (row:Label), (document:Document {id: row.doc})
  SET document:Pending
}
CALL (row) {
  MATCH (row:Alias), (entity:Entity)<-[:REFERS_TO]-(mention) WHERE entity.key IN [row.key, row.entityKey]
  MATCH (document:Document {id: mention.doc})
  REMOVE document.settings
}
