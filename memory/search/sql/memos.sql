SELECT m.*, p.external_id AS person_name, p.display_name AS person_display_name,
    a.people AS audience_people, a.names AS audience_names,
    coalesce(m.held_until <= coalesce(%(as_of)s::timestamptz, 'infinity'), false) AS outdated
FROM memory_memo m
JOIN conversations_audience a ON a.id = m.audience_id
LEFT JOIN conversations_person p ON p.id = m.person_id
WHERE m.id = ANY(%(ids)s::bigint[]) AND m.audience_id + 0 = ANY(%(audiences)s::bigint[])
