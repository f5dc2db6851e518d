from core.policy.section import PolicySection, number, switch


class MemosPolicy(PolicySection):
    candidate_similarity: float = number(
        0.65, 0, 1, "How close in meaning a memo must be for a statement to repeat it."
    )
    candidates: int = number(10, 1, 1000, "Memos that a new statement is compared with.")
    forget_on_request: bool = switch(True, "Whether a person can have a memo forgotten by asking.")
    conflict_confidence_factor: float = number(
        0.8, 0, 1, "What the older memo's confidence is multiplied by while a conflict is open."
    )
    archive_below: float = number(0.2, 0, 1, "A memo that fades under this strength is archived.")
    decay_rate: float = number(
        0.1, 0, 100, "A month, for notes, events and what is done. Existing memos take it too."
    )
    fact_decay_rate: float = number(
        0.02, 0, 100, "A month, for facts other than health. Existing memos take it too."
    )
