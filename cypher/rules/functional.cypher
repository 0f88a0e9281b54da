// Of the facts that agree in all but their last argument, at most one is true. A symmetric relation has this both ways.
// "1961" is no rival of "4 August 1961": an argument whose words are all in another's is left out.
// kind: inference
// scope: entity
// function: at_most_one
// weight: 6
MATCH (entity)<-[argument:SUBJECT|OBJECT|ARGUMENT]-(fact:Fact {relation: $relation})
WHERE argument.position = 0 OR $symmetric
WITH fact, CASE argument.position WHEN 0 THEN fact.keys ELSE [fact.keys[1], fact.keys[0]] END AS keys
WITH keys[..-1] AS shared, collect({fact: fact, words: split(keys[-1], ' ')}) AS rivals
WITH [one IN rivals WHERE none(other IN rivals WHERE size(other.words) > size(one.words)
                               AND all(word IN one.words WHERE word IN other.words)) | one.fact] AS variables
WHERE size(variables) > 1
RETURN variables
