SELECT id, distance FROM (
    SELECT {corpus}_id AS id, embedding <#> %(vector)s::halfvec AS distance
    FROM memory_{corpus}vector
    WHERE audience_id = ANY(%(small_audiences)s::bigint[]) AND model_id = %(model)s
) found
WHERE {wanted}
