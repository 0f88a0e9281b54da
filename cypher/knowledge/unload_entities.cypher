// Makes entities ordinary ones, which go once nothing refers to them.
UNWIND $rows AS id
MATCH (entity:Entity {id: id})
REMOVE entity:LoadedEntity, entity.popularity, entity.description, entity.aliases, entity.terms, entity.counts,
       entity.prominence, entity.degree, entity.near, entity.checksum
SET entity:Pending
WITH entity
MATCH (entity)-[fact:LOADED_FACT]->()
DELETE fact
