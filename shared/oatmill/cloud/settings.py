"""What template.yaml tells a function."""

import os
from typing import Self

from pydantic import BaseModel


class StackSettings(BaseModel):
    """Each field is the environment variable of that name, in capitals."""

    stack_name: str
    results_bucket: str
    table_name: str

    # Only the functions that need these have them.
    upload_bucket: str = ""
    upload_prefix: str = ""
    token_secret: str = ""
    ocr_function: str = ""
    queue_url: str = ""
    ocr_queue_url: str = ""
    delivery_queue_url: str = ""
    sinks_secret: str = ""
    workflow_arn: str = ""
    passwords_secret: str = ""
    default_exports: str = "oats"
    default_options: str = ""
    build_id: str = ""
    ocr_concurrency: int = 4
    reprocess_budget: int = 200
    superseded_days: int = 0

    @classmethod
    def from_environment(cls) -> Self:
        names = (name for name in cls.model_fields if name.upper() in os.environ)
        return cls.model_validate({name: os.environ[name.upper()] for name in names})
