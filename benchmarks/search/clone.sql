INSERT INTO conversations_session (
    id, workspace_id, external_id, kind, last_mode, metadata, fingerprint, created_at
)
SELECT id + %(shift)s, workspace_id, id + %(shift)s, kind, '', '{}', '', created_at
FROM conversations_session
WHERE id IN (SELECT session_id FROM conversations_message WHERE audience_id = %(source)s);

INSERT INTO conversations_message (
    id, workspace_id, session_id, external_id, role, person_id, audience_id, text, at,
    shared, reactions, metadata, revision, withheld, fingerprint
)
SELECT id + %(shift)s, workspace_id, session_id + %(shift)s, external_id, role, %(person)s,
    %(audience)s, text, at, false, '{}', '{}', 0, false, ''
FROM conversations_message WHERE audience_id = %(source)s ORDER BY id;

INSERT INTO memory_messageentry (
    message_id, audience_id, speaker_id, length, asks, first_day, last_day
)
SELECT message_id + %(shift)s, %(audience)s, %(person)s, length, asks, first_day, last_day
FROM memory_messageentry WHERE audience_id = %(source)s;

INSERT INTO memory_messageposting (message_id, audience_id, term, weight)
SELECT message_id + %(shift)s, %(audience)s, term, weight
FROM memory_messageposting WHERE audience_id = %(source)s ORDER BY message_id, term;

INSERT INTO memory_messagevector (workspace_id, audience_id, model_id, chunk, message_id, embedding)
SELECT workspace_id, %(audience)s, model_id, chunk, message_id + %(shift)s, embedding
FROM memory_messagevector WHERE audience_id = %(source)s;
