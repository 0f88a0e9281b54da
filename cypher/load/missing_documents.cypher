// Which of some documents are not stored.
UNWIND $ids AS id
WITH id WHERE NOT EXISTS { (:Document {id: id}) }
RETURN id ORDER BY id
