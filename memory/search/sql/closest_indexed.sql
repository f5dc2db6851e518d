-- The cast and the two keys must be spelled as in the index, for the planner to use it.
SELECT id, distance FROM (
    SELECT {corpus}_id AS id, embedding::halfvec({width}) <#> %(vector)s::halfvec({width}) AS distance
    FROM memory_{corpus}vector
    WHERE audience_id = {audience} AND model_id = {model}
) found
WHERE {wanted} ORDER BY distance LIMIT %(vectors_read)s
