-- Grows a workspace from its first few memos: a person for every 20 memos, a conflict for every
-- 20, and a vector and an entry of history for each, spread over a year.
SELECT setseed(0);

INSERT INTO conversations_person
SELECT copy.*
FROM conversations_person AS seed, generate_series(2, %(memos)s / 20) AS n,
    jsonb_populate_record(seed, jsonb_build_object('id', n, 'external_id', 'person-' || n)) AS copy;

INSERT INTO memory_memo
SELECT copy.*
FROM generate_series(%(seeds)s + 1, %(memos)s) AS n
JOIN memory_memo AS seed ON seed.id = 1 + mod(n, %(seeds)s),
    jsonb_populate_record(seed, jsonb_build_object(
        'id', n,
        'external_id', md5(n::text),
        'text', seed.text || ' ' || md5(n::text),
        'person_id', 1 + mod(n, %(memos)s / 20),
        'status', CASE WHEN mod(n, 7) = 0 THEN 'archived' ELSE 'active' END,
        'strength', 0.2 + 0.8 * random(),
        'last_reinforced_at', now() - random() * interval '1 year'
    )) AS copy;

INSERT INTO memory_memovector (memo_id, model_id, audience_id, embedding)
SELECT n, model_id, audience_id, embedding
FROM generate_series(%(seeds)s + 1, %(memos)s) AS n
JOIN memory_memovector ON memo_id = 1 + mod(n, %(seeds)s);

INSERT INTO memory_memochange
SELECT copy.*
FROM (SELECT change FROM memory_memochange AS change LIMIT 1) AS seed, memory_memo AS memo,
    jsonb_populate_record(seed.change, jsonb_build_object(
        'id', memo.id + 100, 'memo_id', memo.id, 'at', memo.last_reinforced_at
    )) AS copy;

INSERT INTO memory_conflict (workspace_id, older_id, newer_id, reasoning, confidence_taken, created_at)
SELECT workspace_id, id - 1, id, '', 0, now() FROM memory_memo WHERE mod(id, 20) = 0;
