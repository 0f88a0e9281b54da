// Deletes the snapshots that have no variables left; with $all, every one, and marks its variables.
MATCH (snapshot:Snapshot) WHERE $all OR NOT (snapshot)<-[:IN_SNAPSHOT]-()
CALL (snapshot) {
  MATCH (snapshot)<-[:IN_SNAPSHOT]-(variable)
  SET variable:Stale
}
DETACH DELETE snapshot
