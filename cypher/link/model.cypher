// What labelled links have taught.
MATCH (model:LinkModel)
RETURN model.data AS data
