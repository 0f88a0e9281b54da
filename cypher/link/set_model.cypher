// Stores what labelled links have taught.
MERGE (model:LinkModel)
SET model.data = $data
