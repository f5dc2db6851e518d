-- Each nominee with the two turns on either side of it. Turns that the readers may not see are
-- stepped over, as if they had never been said. The "+ 0" keeps the planner on the index of turns.
, windows AS (
    SELECT turn.id, lag(turn.id) OVER (PARTITION BY m.id ORDER BY turn.at, turn.id) AS previous_id
    FROM (SELECT id, at, session_id FROM conversations_message WHERE id = ANY(ARRAY(TABLE nominees))) m
    CROSS JOIN LATERAL (
        SELECT m.id, m.at
        UNION ALL (
            SELECT id, at FROM conversations_message
            WHERE session_id = m.session_id AND (at, id) < (m.at, m.id) AND NOT withheld
                AND audience_id + 0 = ANY(%(audiences)s::bigint[])
            ORDER BY at DESC, id DESC LIMIT 2
        ) UNION ALL (
            SELECT id, at FROM conversations_message
            WHERE session_id = m.session_id AND (at, id) > (m.at, m.id) AND NOT withheld
                AND audience_id + 0 = ANY(%(audiences)s::bigint[])
            ORDER BY at, id LIMIT 2
        )
    ) turn
), pool AS (
    SELECT id, max(previous_id) AS previous_id FROM windows GROUP BY id
)
SELECT
    found.id, -v.distance,
    (
        SELECT json_object_agg(term, weight) FROM memory_messageposting
        WHERE message_id = found.id AND term = ANY(%(terms)s::text[])
    ),
    (t.at + %(offset)s)::date, t.speaker_id,
    t.role = 'assistant', t.length, t.asks, t.first_day, t.last_day,
    t.session_id, found.previous_id, v.chunk, false, {wanted},
    CASE WHEN row_number() OVER () = 1 THEN (SELECT json_object_agg(term, texts) FROM frequencies) END
FROM pool found
CROSS JOIN LATERAL (
    SELECT m.at, m.role, m.session_id, e.* FROM conversations_message m, memory_messageentry e
    WHERE m.id = found.id AND e.message_id = found.id LIMIT 1
) t
LEFT JOIN LATERAL (
    SELECT chunk, embedding <#> %(vector)s::halfvec AS distance FROM memory_messagevector
    WHERE message_id = found.id AND model_id = %(model)s ORDER BY 2 LIMIT 1
) v ON true
