// Why labels are not used, with how many there are of each kind.
MATCH (label:Label) WHERE label.problem IS NOT NULL
RETURN label.problem AS problem, count(*) AS labels, min(label.doc) AS example
