// Gives entities their new ids, unless those are taken.
UNWIND $rows AS row
MATCH (entity:Entity {id: row[0]}) WHERE NOT EXISTS { (:Entity {id: row[1]}) }
SET entity.id = row[1], entity.key = row[2]
