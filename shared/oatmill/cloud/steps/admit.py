"""From a notice to a running workflow: hash the file, register its key, and claim its document."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

from botocore.exceptions import BotoCoreError, ClientError

from oatmill.cloud.admin.erase import discard_parts
from oatmill.cloud.messages import Delivery, Job, Notice
from oatmill.cloud.recipe import Recipe, recipe_for
from oatmill.cloud.steps import claims
from oatmill.cloud.steps.abandon import Fate, abandon
from oatmill.cloud.steps.announce import announce
from oatmill.cloud.steps.leases import LEASE_MARGIN_SECONDS, WORKFLOW_LEASE_SECONDS
from oatmill.cloud.steps.split import split
from oatmill.cloud.storage import uploads
from oatmill.cloud.storage.clients import Stack
from oatmill.cloud.storage.items import Claim, DocumentItem, Failure
from oatmill.cloud.storage.receipts import refresh_receipt
from oatmill.cloud.storage.table import BeingErased
from oatmill.cloud.telemetry import count_failure, logger
from oatmill.errors import Internal, OatmillError, SourceMissing
from oatmill.limits import check_size

# After this many deliveries, a passing failure of the engine is recorded as the document's.
ENGINE_TRIES = 3


def admit(notice: Notice, delivery: Delivery, stack: Stack) -> None:
    """Act on a notice. A bad file ends in a receipt; only what is worth another try raises."""
    logger.set_correlation_id(None)
    try:
        found = uploads.candidates(notice, stack)
    except SourceMissing as error:
        _let_go(notice, error, delivery, stack)
        return
    # One event's key can name two objects with the same bytes, as "a+b" and "a b".
    matching = [stored for stored in found if stored.matches(notice)]
    for stored in matching:
        try:
            _admit_object(stored, notice, delivery, stack)
        except SourceMissing as error:
            _let_go(notice.model_copy(update={"key": stored.key}), error, delivery, stack, "held")
    if not matching and not notice.key.endswith("/"):
        gone = SourceMissing("The file was deleted or replaced before it could be read.", "Upload it again.")
        _let_go(notice, gone, delivery, stack, "replaced" if found else "gone")


def _admit_object(stored: uploads.Stored, notice: Notice, delivery: Delivery, stack: Stack) -> None:
    if stored.key.endswith("/") and stored.size == 0:
        return  # a console's folder marker
    try:
        recipe = recipe_for(stored.metadata, stack.settings)
        check_size(stored.size)
    except OatmillError as error:
        if notice.id:
            _let_go(notice, error, delivery, stack)
        else:
            uploads.register(stored, notice, Failure.of(error), stack)
            refresh_receipt(stored.key, stack)
            count_failure(Failure.of(error))
        return

    with TemporaryDirectory() as folder:
        path = Path(folder, "source")
        sha256, sha1hex = uploads.download(stored, path, stack)
        fresh = DocumentItem(id=sha256 + recipe.variant, sha256=sha256, sha1hex=sha1hex)
        job = Job(id=fresh.id, token=uuid4().hex)
        logger.set_correlation_id(job.token)
        if notice.id is None:
            # The key comes first: an attempt that ends later finds it, and an earlier one is seen below.
            uploads.register(stored, notice, job.id, stack)
        elif notice.id != job.id:
            raise SourceMissing("The file's options have been changed.", "Upload it again.")
        document = _claim(fresh, job, recipe, notice, delivery, stack)
        if notice.id is None and not stack.table.is_registered(job.id, stored.key):
            raise BeingErased  # an erasure took the key since it was registered, so begin again
        refresh_receipt(stored.key, stack)
        if claims.holder(document, job.token):
            logger.info("Claimed", id=job.id)
            document = _read(path, job, recipe, delivery, stack)
            if document is None:
                discard_parts(job, stack)
    _carry_on(document, delivery, stack)


def _claim(
    fresh: DocumentItem, job: Job, recipe: Recipe, notice: Notice, delivery: Delivery, stack: Stack
) -> DocumentItem | None:
    claim = Claim(
        token=job.token,
        owner=delivery.message_id,
        trigger=notice.trigger,
        fingerprint=recipe.fingerprint,
        baseline=recipe.baseline,
    )
    if notice.again and (last := stack.table.document(job.id)):
        announce(last, stack)  # an attempt that has just ended may still hold the claim
    now = int(time.time())
    lease_until = now + int(delivery.deadline - time.monotonic()) + LEASE_MARGIN_SECONDS

    def edit(item: DocumentItem | None) -> DocumentItem | None:
        if item is None and notice.id:
            return None  # erased while the notice waited
        return claims.take(item or fresh, claim, now, lease_until, again=bool(notice.again))

    return stack.table.change_document(job.id, edit)


def _let_go(
    notice: Notice, error: OatmillError, delivery: Delivery, stack: Stack, fate: Fate = "gone"
) -> None:
    """The object cannot be read. An earlier delivery may have got far enough not to need it."""
    document = abandon(notice, delivery.message_id, Failure.of(error), fate, stack)
    _carry_on(document, delivery, stack)


def _read(path: Path, job: Job, recipe: Recipe, delivery: Delivery, stack: Stack) -> DocumentItem | None:
    try:
        batches = split(path, job, recipe, delivery.deadline, stack)
    except (BotoCoreError, ClientError):
        raise  # no fault of the document's
    except Exception as cause:
        error = cause if isinstance(cause, OatmillError) else Internal("Reading the document failed.")
        if error.passing:
            if delivery.tries < ENGINE_TRIES:
                raise
            logger.exception("Giving up", id=job.id)
        return stack.table.change_document(
            job.id, lambda item: claims.fail(item, job.token, Failure.of(error))
        )
    lease_until = int(time.time()) + WORKFLOW_LEASE_SECONDS
    return stack.table.change_document(
        job.id, lambda item: claims.hand_over(item, job.token, batches, lease_until)
    )


def _carry_on(document: DocumentItem | None, delivery: Delivery, stack: Stack) -> None:
    """Take the step that the item calls for, which an earlier delivery may have died before taking."""
    if document is None or (claim := document.claim) is None:
        return
    if claim.stage == "ended":
        announce(document, stack)
    elif claim.stage == "running" and claim.owner == delivery.message_id:
        stack.start_workflow(Job(id=document.id, token=claim.token), claim.batches)
