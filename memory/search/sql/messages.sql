-- A message is outdated once a memo that it stated, and that the readers may see, has ended.
SELECT m.*, s.external_id AS session_name, s.kind AS session_kind,
    s.linked_session_id AS session_link,
    p.external_id AS person_name, p.display_name AS person_display_name,
    EXISTS (
        SELECT FROM memory_reinforcement r JOIN memory_memo memo ON memo.id = r.memo_id
        WHERE r.message_id = m.id AND memo.audience_id = ANY(%(audiences)s::bigint[])
            AND memo.held_until <= coalesce(%(as_of)s::timestamptz, 'infinity')
    ) AS outdated
FROM conversations_message m
LEFT JOIN conversations_session s ON s.id = m.session_id
LEFT JOIN conversations_person p ON p.id = m.person_id
WHERE m.id = ANY(%(ids)s::bigint[]) AND m.audience_id + 0 = ANY(%(audiences)s::bigint[])
    AND NOT m.withheld
