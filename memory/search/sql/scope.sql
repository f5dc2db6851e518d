-- The audiences that the readers are in, how much each holds, and whom the query may name.
WITH audiences (id, people) AS (
    {visible}
), shelves AS (
    SELECT a.id, a.people, c.corpus, i.id IS NOT NULL AS indexed, CASE
        -- An index's count is renewed only now and then, and a stale 0 would hide the audience.
        WHEN i.size > 0 THEN i.size
        WHEN c.corpus = 'memo' THEN (SELECT count(*) FROM memory_memoentry WHERE audience_id = a.id)
        ELSE (SELECT count(*) FROM memory_messageentry WHERE audience_id = a.id)
    END AS size
    FROM audiences a
    CROSS JOIN (VALUES ('message'), ('memo')) c (corpus)
    LEFT JOIN memory_vectorindex i
        ON i.audience_id = a.id AND i.model_id = %(model)s AND i.corpus = c.corpus
), people AS (
    SELECT id, external_id, display_name FROM conversations_person
    WHERE id = ANY(ARRAY(SELECT unnest(people) FROM audiences))
    UNION
    SELECT id, external_id, display_name FROM conversations_person
    WHERE workspace_id = %(workspace)s
        AND EXISTS (SELECT FROM shelves WHERE people IS NULL AND size > 0)
        AND (
            string_to_array(lower(translate(external_id || ' ' || display_name, '-_.:@', '     ')), ' ')
                && %(words)s::text[]
            OR strpos(%(text)s, nullif(display_name, '')) > 0
        )
)
SELECT
    (SELECT json_agg(json_build_array(id, corpus, indexed, size)) FROM shelves WHERE size > 0),
    (
        SELECT json_agg(json_build_array(id, external_id, display_name)) FROM people p
        -- Someone who has said nothing to these readers is just a word in the query.
        WHERE (
            SELECT true FROM memory_messageentry
            WHERE audience_id = ANY(ARRAY(SELECT id FROM audiences)) AND speaker_id = p.id LIMIT 1
        ) OR (
            SELECT true FROM memory_memoentry
            WHERE audience_id = ANY(ARRAY(SELECT id FROM audiences)) AND speaker_id = p.id LIMIT 1
        )
    )
