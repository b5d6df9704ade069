"""`oatmill serve` and the other commands, run as a user runs them."""

import json
import os
import re
import signal
import subprocess
import sys
import time

import psutil
import requests

from oatmill.cloud.admin.client import StackClient
from oatmill.local.emulator import session_for

OATMILL = [sys.executable, "-c", "from oatmill.cli import main; main()"]


def oatmill(state, *arguments):
    environment = {**os.environ, "OATMILL_STATE_DIR": str(state)}
    command = [*OATMILL, *map(str, arguments)]
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=600)


def eventually(look):
    deadline = time.monotonic() + 180
    while not (found := look()):
        assert time.monotonic() < deadline, "The stack gave no answer."
        time.sleep(0.1)
    return found


def listen_for_events(session):
    """Returns a function that gives the details of the completion events sent since."""
    sqs, events = session.client("sqs"), session.client("events")
    url = sqs.create_queue(QueueName="listener")["QueueUrl"]
    arn = sqs.get_queue_attributes(QueueUrl=url, AttributeNames=["QueueArn"])["Attributes"]["QueueArn"]
    allow = {"Effect": "Allow", "Principal": {"Service": "events.amazonaws.com"}, "Action": "sqs:SendMessage"}
    policy = {"Version": "2012-10-17", "Statement": [{**allow, "Resource": arn}]}
    sqs.set_queue_attributes(QueueUrl=url, Attributes={"Policy": json.dumps(policy)})
    pattern = {"source": ["oatmill"], "detail-type": ["Document Ended"]}
    events.put_rule(Name="listener", EventPattern=json.dumps(pattern))
    events.put_targets(Rule="listener", Targets=[{"Id": "queue", "Arn": arn}])
    seen = []

    def heard():
        while messages := sqs.receive_message(QueueUrl=url, MaxNumberOfMessages=10).get("Messages"):
            for message in messages:
                seen.append(json.loads(message["Body"])["detail"])
                sqs.delete_message(QueueUrl=url, ReceiptHandle=message["ReceiptHandle"])
        return seen

    return heard


class Served:
    def __init__(self, state, *arguments, **environment):
        self.state, self.arguments, self.environment = state, arguments, environment

    def __enter__(self):
        self.process = subprocess.Popen(
            [*OATMILL, "serve", "--port", "0", "--aws-port", "0", *self.arguments],
            env={**os.environ, "OATMILL_STATE_DIR": str(self.state), **self.environment},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.printed = ""
        while not (ready := re.search(r"AWS services at (http://[\d.]+:(\d+))", self.printed)):
            line = self.process.stdout.readline()
            assert line, self.printed
            self.printed += line
        self.api = re.search(r"Ready at (\S+)/ ", self.printed)[1]
        self.token = re.search(r"the token:\s+(.+)", self.printed)[1]
        (self.emulator,) = psutil.Process(self.process.pid).children()
        self.port = int(ready[2])
        self.session = session_for(ready[1])
        self.s3 = self.session.client("s3")
        self.outputs = StackClient(self.session, "oatmill").outputs
        return self

    def __exit__(self, *error):
        self.process.send_signal(signal.SIGINT)
        self.printed += self.process.communicate(timeout=60)[0]

    def call(self, method, path):
        return requests.request(method, self.api + path, headers={"Authorization": f"Bearer {self.token}"})

    def put(self, key, body, metadata=None):
        self.s3.put_object(Bucket=self.outputs["UploadBucket"], Key=key, Body=body, Metadata=metadata or {})

    def read(self, key):
        return self.s3.get_object(Bucket=self.outputs["ResultsBucket"], Key=key)["Body"].read()

    def receipt(self, key):
        def ended():
            try:
                receipt = json.loads(self.read(f"uploads/{key}.json"))
            except self.s3.exceptions.NoSuchKey:
                return None
            return receipt if receipt["status"] != "processing" else None

        return eventually(ended)
