"""Builds the OCR image, and has it read a page with each engine as Lambda would.

It runs not as root, through the runtime client. It needs neither Docker nor an image registry.
The Dockerfile's base is replaced by the same Debian release from debootstrap, whose Python is 3.11.
"""

import json
import os
import queue
import shutil
import signal
import ssl
import subprocess
import sys
import threading
import time
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageDraw, ImageFont

from oatmill.cloud.messages import DirectBatch, DirectRequest, DirectResult
from oatmill.engine.store import PageStore
from oatmill.errors import OatmillError
from oatmill.local.deploy import load_template
from oatmill.local.emulator import CREDENTIALS, HOST
from oatmill.ocr import ENGINES
from scripts.ocr_model import stage_model

RELEASE = "bookworm"
# Not the default, so that the build argument is seen to work.
LANGUAGES, READ_AS = "eng+spa+chi_sim", "spa"
SENTENCE = "El molinero pesa la avena antes del reparto"
CALL_SECONDS = 300
# Lambda runs an image as a user that the image does not know.
LAMBDA_USER = "993:990"


class Buildah:
    def __init__(self, store: Path) -> None:
        self.command = ["buildah", "--storage-driver=vfs", f"--root={store}/root", f"--runroot={store}/run"]

    def __call__(self, *arguments: str) -> str:
        return subprocess.check_output([*self.command, *arguments], text=True).strip()


class RuntimeApi(ThreadingHTTPServer):
    """Lambda's side of the runtime client's protocol, for one call."""

    def __init__(self, event: bytes) -> None:
        super().__init__((HOST, 0), _Exchange)
        self.events = queue.Queue[bytes]()
        self.events.put(event)
        self.replies = queue.Queue[tuple[str, bytes]]()


class _Exchange(BaseHTTPRequestHandler):
    server: RuntimeApi

    def do_GET(self) -> None:
        event = self.server.events.get()
        self.send_response(200)
        self.send_header("Lambda-Runtime-Aws-Request-Id", "check")
        self.send_header("Lambda-Runtime-Deadline-Ms", str(int(time.time() + CALL_SECONDS) * 1000))
        self.send_header("Lambda-Runtime-Invoked-Function-Arn", "arn:aws:lambda:us-east-1:0:function:ocr")
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(event)))
        self.end_headers()
        self.wfile.write(event)

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(202)
        self.end_headers()
        self.server.replies.put((self.path, body))

    def log_message(self, format: str, *args: object) -> None:
        pass


def base_files() -> Path:
    """Debian with Python and pip, kept between runs."""
    folder = Path("build", f"debian-{RELEASE}").absolute()
    if not (folder / ".ready").exists():
        print(f"Making a Debian base in {folder}; this takes some minutes the first time.", flush=True)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        packages = "--include=ca-certificates,python3-pip"
        subprocess.check_output(["debootstrap", "--variant=minbase", packages, RELEASE, str(folder)])
        shutil.rmtree(folder / "var/cache/apt/archives")
        # pip must trust what this machine trusts, such as a company's proxy.
        if trusted := ssl.get_default_verify_paths().cafile:
            shutil.copyfile(trusted, folder / "etc/ssl/certs/ca-certificates.crt")
        (folder / ".ready").touch()
    return folder


def build(buildah: Buildah) -> None:
    base = buildah("from", "scratch")
    buildah("add", "--quiet", base, str(base_files()), "/")
    buildah("config", "--env", "PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", base)
    buildah("commit", "--quiet", "--rm", base, "localhost/base")
    print("Building the OCR image.", flush=True)
    arguments = ["--build-arg=BASE=localhost/base", f"--build-arg=LANGUAGES={LANGUAGES}"]
    buildah(
        "bud", "--isolation=chroot", "--pull-never", *arguments, "-ffunctions/ocr/Dockerfile", "-tocr", "."
    )


def scanned_page(engine: str) -> bytes:
    image, pdf = Image.new("L", (1700, 2200), 255), BytesIO()
    ImageDraw.Draw(image).text((200, 300), SENTENCE, 0, ImageFont.load_default(48))
    image.save(pdf, "PDF", resolution=200)
    batch = DirectBatch(
        file=pdf.getvalue(),
        number=1,
        pictures=None,
        options={"ocr_language": READ_AS, "ocr_engine": engine},
        exports=["oats"],
    )
    return DirectRequest(direct=batch, seconds=CALL_SECONDS).model_dump_json().encode()


def call(buildah: Buildah, container: str, command: list[str], event: bytes) -> bytes:
    with RuntimeApi(event) as api:
        threading.Thread(target=api.serve_forever, daemon=True).start()
        environment = CREDENTIALS | {
            "AWS_LAMBDA_RUNTIME_API": f"{HOST}:{api.server_port}",
            "AWS_LAMBDA_FUNCTION_NAME": "ocr",
            "AWS_LAMBDA_FUNCTION_MEMORY_SIZE": str(load_template()["Globals"]["Function"]["MemorySize"]),
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        options = ["--isolation=chroot", f"--user={LAMBDA_USER}"]
        options += [f"--env={name}={value}" for name, value in environment.items()]
        with subprocess.Popen(
            [*buildah.command, "run", *options, container, "--", *command],
            stdin=subprocess.DEVNULL,
            start_new_session=True,
        ) as runtime:
            try:
                path, body = api.replies.get(timeout=CALL_SECONDS)
            except queue.Empty:
                sys.exit(f"The image gave no answer in {CALL_SECONDS} seconds.")
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(runtime.pid, signal.SIGKILL)
        api.shutdown()
    if not path.endswith("/response"):
        sys.exit(f"The image's handler failed: {body.decode()}")
    return body


def check_reading(engine: str, reply: bytes) -> None:
    result = DirectResult.model_validate_json(reply)
    if result.error:
        sys.exit(f"The image could not read the page with {engine}: {result.error.message}")
    with closing(PageStore()) as pages:
        pages.load(BytesIO(result.pages))
        page = pages.get(1)
    record, used = page.record.decode(), page.summary.ocr_engine
    if SENTENCE not in record or not used.startswith(engine):
        sys.exit(f"Asked for {engine}, the image read with {used}: {record}")
    print(f"The OCR image, built for {LANGUAGES} and run as user {LAMBDA_USER}, read with {used}: {SENTENCE}")


def main() -> None:
    if os.geteuid() != 0:
        sys.exit("debootstrap and buildah's chroot need root. Run: sudo make check-deploy")
    try:
        stage_model(is_wanted=True)
    except OatmillError as error:
        sys.exit(str(error))
    with TemporaryDirectory(prefix="oatmill-image-") as store:
        buildah = Buildah(Path(store))
        build(buildah)
        config = json.loads(buildah("inspect", "--type=image", "ocr"))["OCIv1"]["config"]
        if config.get("User", "root") in ("root", "0"):
            sys.exit("The image's user is root.")
        container, command = buildah("from", "--pull-never", "ocr"), config["Entrypoint"] + config["Cmd"]
        for engine in ENGINES:
            check_reading(engine, call(buildah, container, command, scanned_page(engine)))


if __name__ == "__main__":
    main()
