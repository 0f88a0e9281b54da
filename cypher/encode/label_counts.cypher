// How many labels of each relation say true, and how many say false of a pair or of the rest of a span.
MATCH (label:Label) WHERE label.relation IS NOT NULL
RETURN label.relation AS relation, coalesce(label.label AND NOT coalesce(label.complete, false), false) AS is_true,
       count(*) AS labels
