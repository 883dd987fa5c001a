"""The base of every value that is read from or written to JSON."""

from pydantic import BaseModel, ConfigDict, ValidationError


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


def first_problem(error: ValidationError) -> str:
    """One line that names the field and says what is wrong with it."""
    problem = error.errors()[0]
    if problem["type"] == "value_error":
        return str(problem["ctx"]["error"])
    field = ".".join(map(str, problem["loc"]))
    return f"{field}: {problem['msg']}." if field else f"{problem['msg']}."
