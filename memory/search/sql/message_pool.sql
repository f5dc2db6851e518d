-- Each nominee with the two turns on either side of it. Turns that the readers may not see are
-- stepped over, as if they had never been said. The "+ 0" keeps the planner on the index of turns.
, windows AS (
    SELECT turn.*, m.session_id
    FROM (
        SELECT id, at, role, session_id FROM conversations_message
        WHERE id = ANY(ARRAY(TABLE nominees))
    ) m
    CROSS JOIN LATERAL (
        SELECT *, lag(id) OVER (ORDER BY at, id) AS previous_id FROM (
            SELECT m.id, m.at, m.role
            UNION ALL (
                SELECT id, at, role FROM conversations_message
                WHERE session_id = m.session_id AND (at, id) < (m.at, m.id) AND NOT withheld
                    AND audience_id + 0 = ANY(%(audiences)s::bigint[])
                ORDER BY at DESC, id DESC LIMIT 2
            ) UNION ALL (
                SELECT id, at, role FROM conversations_message
                WHERE session_id = m.session_id AND (at, id) > (m.at, m.id) AND NOT withheld
                    AND audience_id + 0 = ANY(%(audiences)s::bigint[])
                ORDER BY at, id LIMIT 2
            )
        ) turns
    ) turn
), pool AS (
    SELECT DISTINCT ON (id) * FROM windows ORDER BY id, previous_id
)
SELECT
    found.id, -v.distance,
    (
        SELECT json_object_agg(term, weight) FROM memory_messageposting
        WHERE message_id = found.id AND term = ANY(%(terms)s::text[])    ),
    (found.at + %(offset)s)::date, e.speaker_id,
    found.role = 'assistant', e.length, e.asks, e.first_day, e.last_day,
    found.session_id, found.previous_id, v.chunk, false, {wanted},
    (
        SELECT max((
            SELECT -(embedding <#> %(vector)s::halfvec) FROM memory_anchorvector
            WHERE reinforcement_id = r.id AND model_id = %(model)s
        ))
        FROM memory_reinforcement r WHERE r.message_id = found.id
    ),
    CASE WHEN row_number() OVER () = 1 THEN (SELECT json_object_agg(term, texts) FROM frequencies) END
FROM pool found
CROSS JOIN LATERAL (SELECT * FROM memory_messageentry WHERE message_id = found.id LIMIT 1) e
LEFT JOIN LATERAL (
    SELECT chunk, embedding <#> %(vector)s::halfvec AS distance FROM memory_messagevector
    WHERE message_id = found.id AND model_id = %(model)s ORDER BY 2 LIMIT 1
) v ON true
