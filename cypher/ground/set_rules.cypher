// Records rules and functions.
UNWIND $rows AS row
MERGE (rule:Rule {id: row.id})
SET rule = row
