-- Texts said about the time of a period, and texts that speak of it.
(
    SELECT id FROM {texts}
    WHERE audience_id = ANY(%(audiences)s::bigint[])
        AND {time} >= '{said_from}' AND {time} < '{said_until}'
    ORDER BY {time} LIMIT %(dated_read)s
) UNION (
    SELECT {corpus}_id FROM memory_{corpus}entry
    WHERE audience_id = ANY(%(audiences)s::bigint[])
        AND first_day BETWEEN '{earliest}' AND '{last}' AND last_day >= '{first}'
    LIMIT %(dated_read)s
)
