// Writes weights.
UNWIND $rows AS row
MERGE (weight:Weight {id: row[0]})
ON CREATE SET weight.relation = split(row[0], '|')[0], weight.feature = substring(row[0], size(split(row[0], '|')[0]) + 1)
SET weight.value = row[1], weight.prior = row[2]
