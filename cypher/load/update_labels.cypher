// Sets properties of labels.
UNWIND $rows AS row
MATCH (label) WHERE elementId(label) = row.node
SET label += row.values
