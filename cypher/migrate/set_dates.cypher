// Dates documents.
UNWIND $rows AS row
MATCH (document:Document {id: row[0]})
SET document.dated = row[1]
