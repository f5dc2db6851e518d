SELECT
    found.id,
    (
        SELECT -(embedding <#> %(vector)s::halfvec) FROM memory_memovector
        WHERE memo_id = found.id AND model_id = %(model)s
    ),
    (
        SELECT json_object_agg(term, weight) FROM memory_memoposting
        WHERE memo_id = found.id AND term = ANY(%(terms)s::text[])
    ),
    (t.held_from + %(offset)s)::date, t.speaker_id,
    false, t.length, t.asks, t.first_day, t.last_day,
    NULL, NULL, NULL, lower(btrim(t.text, E' \n\t')) = lower(%(text)s), true, NULL,
    CASE WHEN row_number() OVER () = 1 THEN (SELECT json_object_agg(term, texts) FROM frequencies) END
FROM nominees found
CROSS JOIN LATERAL (
    SELECT m.held_from, m.text, e.* FROM memory_memo m, memory_memoentry e
    WHERE m.id = found.id AND e.memo_id = found.id LIMIT 1
) t
