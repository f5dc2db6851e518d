-- The best few texts by words, by meaning, and by meaning among those of the right days.
WITH frequencies AS MATERIALIZED (
    SELECT t.term, (
        SELECT count(*) FROM (
            SELECT FROM memory_{corpus}posting
            WHERE audience_id = ANY(%(audiences)s::bigint[]) AND term = t.term
            LIMIT %(postings_counted)s
        ) postings
    ) AS texts
    FROM unnest(%(terms)s::text[]) t (term)
), by_words AS (
    SELECT id FROM (
        SELECT p.id, sum(p.weight * t.rarity) AS score
        FROM (
            SELECT term, ln(%(size)s / (texts + 0.5::float8)) AS rarity FROM frequencies
            WHERE term = ANY(%(topic_terms)s::text[]) ORDER BY texts LIMIT %(terms_read)s
        ) t
        CROSS JOIN unnest(%(audiences)s::bigint[]) a (id)
        CROSS JOIN LATERAL (
            SELECT {corpus}_id AS id, weight FROM memory_{corpus}posting
            WHERE audience_id = a.id AND term = t.term
            ORDER BY weight DESC, {corpus}_id DESC LIMIT %(postings_read)s
        ) p
        GROUP BY p.id {presort}
    ) found
    WHERE {wanted} ORDER BY score DESC, id DESC LIMIT %(candidates)s
), by_meaning AS (
    SELECT id FROM ({closest}) vectors
    GROUP BY id ORDER BY min(distance), id DESC LIMIT %(candidates)s
), dated AS (
    -- Texts said about the time of a period, and texts that speak of it.
    SELECT DISTINCT found.id
    FROM json_to_recordset(%(periods)s::json)
        p (first date, last date, earliest date, said_from timestamptz, said_until timestamptz)
    CROSS JOIN unnest(%(audiences)s::bigint[]) a (id)
    CROSS JOIN LATERAL (
        (
            SELECT id FROM {texts}
            WHERE audience_id = a.id AND {time} >= p.said_from AND {time} < p.said_until
            ORDER BY {time} LIMIT %(dated_read)s
        ) UNION ALL (
            SELECT {corpus}_id FROM memory_{corpus}entry
            WHERE audience_id = a.id
                AND first_day BETWEEN p.earliest AND p.last AND last_day >= p.first
            LIMIT %(dated_read)s
        )
    ) found
), by_date AS (
    SELECT id FROM dated found
    WHERE {wanted}
    ORDER BY (
        SELECT min(embedding <#> %(vector)s::halfvec) FROM memory_{corpus}vector
        WHERE {corpus}_id = found.id AND model_id = %(model)s
    ), id DESC
    LIMIT %(candidates)s
), nominees AS (
    SELECT id FROM by_words UNION SELECT id FROM by_meaning UNION SELECT id FROM by_date
)
