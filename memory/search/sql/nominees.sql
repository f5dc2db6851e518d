-- The texts worth ranking: the best by words, by meaning and by date, thinned by a rough score.
WITH frequencies AS MATERIALIZED (
    SELECT t.term, (
        SELECT count(*) FROM (
            SELECT FROM memory_{corpus}posting
            WHERE audience_id = ANY(%(audiences)s::bigint[]) AND term = t.term
            LIMIT %(postings_counted)s
        ) postings
    ) AS texts
    FROM unnest(%(terms)s::text[]) t (term)
), rarities AS (
    SELECT term, ln(%(size)s / (texts + 0.5::float8)) AS rarity FROM frequencies
    WHERE term = ANY(%(topic_terms)s::text[]) ORDER BY texts LIMIT %(terms_read)s
), seen AS MATERIALIZED (
    SELECT id, sum(words) AS words, min(distance) AS distance, bool_or(dated) AS dated FROM (
        SELECT p.id, p.weight * t.rarity AS words, NULL::float8 AS distance, false AS dated
        FROM rarities t
        CROSS JOIN unnest(%(audiences)s::bigint[]) a (id)
        CROSS JOIN LATERAL (
            SELECT {corpus}_id AS id, weight FROM memory_{corpus}posting
            WHERE audience_id = a.id AND term = t.term
            ORDER BY weight DESC, {corpus}_id DESC LIMIT %(postings_read)s
        ) p
        UNION ALL
        SELECT id, 0, distance, false FROM ({closest}) vectors
        UNION ALL
        -- Texts said about the time of a period, and texts that speak of it.
        SELECT found.id, 0, NULL, true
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
    ) sightings GROUP BY id
), shortlist AS (
    (
        SELECT * FROM (SELECT * FROM seen WHERE words > 0 {presort}) found
        WHERE {wanted} ORDER BY words DESC, id DESC LIMIT %(shortlisted)s
    ) UNION (
        SELECT * FROM seen WHERE distance IS NOT NULL ORDER BY distance, id DESC LIMIT %(shortlisted)s
    ) UNION (
        SELECT * FROM (SELECT * FROM seen WHERE dated {presort}) found
        WHERE {wanted} ORDER BY words DESC, id DESC LIMIT %(dated_compared)s
    )
), nominees AS (
    SELECT id FROM (
        SELECT
            id, dated,
            words / (SELECT greatest(sum(rarity), %(least_rarity)s) FROM rarities) AS words,
            %(per_cosine)s * -coalesce(distance, (
                SELECT min(embedding <#> %(vector)s::halfvec) FROM memory_{corpus}vector
                WHERE {corpus}_id = shortlist.id AND model_id = %(model)s
            )) + %(at_zero_cosine)s AS meaning
        FROM shortlist
    ) matches
    -- The right day doubles a match, and is enough alone when the query has no other subject.
    ORDER BY (words + coalesce(meaning, words)) * (1 + dated::int) + dated::int * %(day_alone)s DESC, id DESC
    LIMIT %(nominated)s
)
