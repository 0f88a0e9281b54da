// Marks the documents that some labels or aliases bear on.
MATCH (row) WHERE elementId(row) IN $nodes
CALL (row) {
  MATCH (row:Label|InfoboxVerdict), (document:Document {id: row.doc})
  SET document:Pending
}
CALL (row) {
  MATCH (row:Alias), (rival:Alias {key: row.key})
  UNWIND [coalesce(rival.ownKey, rival.key), rival.entityKey] AS key
  MATCH (mention:Mention {key: key})
  MATCH (document:Document {id: mention.doc})
  MATCH (project:Kgbuild)
  REMOVE document.settings, project.settings
}
