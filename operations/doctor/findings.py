from dataclasses import dataclass


@dataclass(frozen=True)
class Diagnosis:
    subject: str
    text: str
    #: What to do about it. There is none when all is well.
    remedy: str = ""
