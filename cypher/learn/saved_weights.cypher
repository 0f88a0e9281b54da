// The weights of loaded models.
MATCH (saved:SavedWeight)
RETURN saved.weight AS id, avg(saved.value) AS value
