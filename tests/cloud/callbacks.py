"""Stands in for Step Functions' task tokens, which moto lacks."""

import json

from botocore.awsrequest import AWSResponse


def answers_of(world, refusal=None):
    """Return a list that gains each answer: a success's output, or a failure's error.

    With `refusal`, Step Functions replies with that error code.
    """
    answers = []

    def take(params, **_):
        sent = json.loads(params["body"])
        answers.append(json.loads(sent["output"]) if "output" in sent else sent["error"])
        reply = {"Error": {"Code": refusal}} if refusal else {}
        return AWSResponse("", 400 if refusal else 200, {}, None), reply

    for call in ("SendTaskSuccess", "SendTaskFailure"):
        world.stack.workflows.meta.events.register(f"before-call.sfn.{call}", take)
    return answers
