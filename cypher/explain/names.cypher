// Some variables in words.
MATCH (variable:Variable) WHERE variable.id IN $ids
WITH variable, COLLECT {
  MATCH (variable)-[argument:SUBJECT|OBJECT|ARGUMENT]->(end) RETURN coalesce(end.name, end.text) ORDER BY argument.position
} AS names
RETURN variable.relation + '(' + reduce(all = names[0], name IN names[1..] | all + ', ' + name) + ')' AS name ORDER BY name
