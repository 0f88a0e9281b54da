// Makes labels forget the sentences of documents that are taken back.
MATCH (label:Label) WHERE label.doc IN $ids
MATCH (project:Kgbuild)
REMOVE label.anchors, label.problem, project.teachers
