-- Sorted before the filter, which then has to look at only the closest few.
SELECT id, distance FROM (
    SELECT {corpus}_id AS id, min(embedding <#> %(vector)s::halfvec) AS distance
    FROM memory_{corpus}vector
    WHERE audience_id = ANY(%(small_audiences)s::bigint[]) AND model_id = %(model)s
    GROUP BY 1 ORDER BY 2, 1 DESC OFFSET 0
) found
WHERE {wanted} ORDER BY distance, id DESC LIMIT %(shortlisted)s
