// Whether a changed document has labelled links.
RETURN EXISTS {
  MATCH (document:Pending&Document)
  MATCH (label:Label {doc: document.id}) WHERE label.relation IS NULL
} AS changed
