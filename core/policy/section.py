from typing import Any

from pydantic import BaseModel, ConfigDict, Field


class PolicySection(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


def number(default: float, least: float, most: float, help: str) -> Any:
    """No value from `least` to `most` may make an ordinary request fail. A test tries them."""
    return Field(default, ge=least, le=most, description=help)


def switch(default: bool, help: str) -> Any:
    return Field(default, description=help)
