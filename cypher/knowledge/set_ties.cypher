// Writes entities' ties and local estimates, and counts the change.
MATCH (project:Kgbuild)
SET project.retied = coalesce(project.retied, 0) + $changes
WITH project
UNWIND $rows AS row
MATCH (entity) WHERE elementId(entity) = row[0]
SET entity += row[1]
REMOVE entity:Retied
