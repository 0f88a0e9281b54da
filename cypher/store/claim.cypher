// Marks the database as a project's.
MERGE (project:Kgbuild {one: 1})
ON CREATE SET project.project = $project, project.format = $format, project.changed = 0, project.relabelled = 0
RETURN properties(project) AS state
