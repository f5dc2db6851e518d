UNION (
    SELECT id FROM ({dated}) found
    WHERE {wanted}
    ORDER BY (
        SELECT min(embedding <#> %(vector)s::halfvec) FROM memory_{corpus}vector
        WHERE {corpus}_id = found.id AND model_id = %(model)s
    ), id DESC
    LIMIT %(candidates)s
)
