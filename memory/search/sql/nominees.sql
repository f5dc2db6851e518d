-- The best few texts by words, by meaning, and by meaning among those of the right days.
WITH postings AS MATERIALIZED (
    SELECT t.term, p.id, p.weight
    FROM unnest(%(terms)s::text[]) t (term)
    CROSS JOIN unnest(%(audiences)s::bigint[]) a (id)
    CROSS JOIN LATERAL (
        SELECT {corpus}_id AS id, weight FROM memory_{corpus}posting
        WHERE audience_id = a.id AND term = t.term
        ORDER BY weight DESC, {corpus}_id DESC LIMIT %(postings_read)s
    ) p
), frequencies AS MATERIALIZED (
    SELECT term, count(*) AS texts, ln(%(size)s / (count(*) + 0.5::float8)) AS rarity
    FROM postings GROUP BY term
), by_words AS (
    SELECT id FROM (
        SELECT id, sum(weight * rarity) AS score FROM postings JOIN frequencies USING (term)
        WHERE term = ANY(%(topic_terms)s::text[]) GROUP BY id ORDER BY score DESC, id DESC
    ) found
    WHERE {wanted} ORDER BY score DESC, id DESC LIMIT %(candidates)s
), by_meaning AS (
    SELECT id FROM ({closest}) vectors
    GROUP BY id ORDER BY min(distance), id DESC LIMIT %(candidates)s
), nominees AS (
    SELECT id FROM by_words UNION SELECT id FROM by_meaning {by_date}
)
