// The names whose mentions may have to be grouped anew.
CALL () {
  MATCH (:Pending&Document)-[:HAS_SENTENCE]->()-[:HAS_MENTION]->(mention) WHERE mention.key IS NOT NULL
  RETURN DISTINCT [mention.key, mention.short] AS keys
  UNION
  MATCH (due:DueName)
  RETURN due.keys AS keys
}
UNWIND keys AS key
RETURN collect(DISTINCT ltrim(key, '^')) AS keys
