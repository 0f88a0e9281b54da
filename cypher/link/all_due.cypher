// Every document that has something to be linked to, or had.
MATCH (project:Kgbuild), (document:Document)
WHERE project.entities > 0 OR document.linked OR document.id IN $pinned
   OR EXISTS { (label:Label {doc: document.id}) WHERE label.relation IS NULL }
RETURN document.id AS id ORDER BY id
