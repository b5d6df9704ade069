"""From a notice to a running workflow: hash the file, register its key, and claim its document."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

from botocore.exceptions import BotoCoreError, ClientError

from oatmill.cloud.admin.erase import discard_parts
from oatmill.cloud.events import send_replaced
from oatmill.cloud.messages import Delivery, Job, Notice
from oatmill.cloud.recipe import Recipe, recipe_for
from oatmill.cloud.steps import claims
from oatmill.cloud.steps.abandon import Fate, abandon
from oatmill.cloud.steps.announce import announce
from oatmill.cloud.steps.leases import LEASE_MARGIN_SECONDS, WORKFLOW_LEASE_SECONDS
from oatmill.cloud.steps.progress import show_progress
from oatmill.cloud.steps.settle import settle
from oatmill.cloud.steps.split import split
from oatmill.cloud.storage import objects, uploads
from oatmill.cloud.storage.clients import Stack
from oatmill.cloud.storage.items import Claim, DocumentItem, Failure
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
        found = objects.candidates(notice, stack)
    except objects.Withheld as error:
        _let_go(notice.model_copy(update={"key": error.key}), error, delivery, stack)
        return
    matching = [stored for stored in found if stored.matches(notice)]
    if len(matching) > 1:
        # One event's key can name two objects with the same bytes, as "a+b" and "a b". It is not known
        # whose event it is, so each is treated as one whose event never came.
        notice = notice.model_copy(update={"sequencer": None, "unseen": True})
    for stored in matching:
        try:
            _admit_object(stored, notice, delivery, stack)
        except SourceMissing as error:
            _let_go(notice.model_copy(update={"key": stored.key}), error, delivery, stack, "held")
    if not matching and not notice.key.endswith("/"):
        gone = SourceMissing("The file was deleted or replaced before it could be read.", "Upload it again.")
        _let_go(notice, gone, delivery, stack, "replaced" if found else "gone")
        if found and notice.id is None:
            send_replaced(uploads.describe(None, notice.model_copy(update={"key": found[0].key})), stack)


def _admit_object(stored: objects.Stored, notice: Notice, delivery: Delivery, stack: Stack) -> None:
    if stored.key.endswith("/") and stored.size == 0:
        return  # a console's folder marker
    try:
        recipe = recipe_for(stored.metadata, stack.settings)
        check_size(stored.size)
    except OatmillError as error:
        if notice.id:
            _let_go(notice, error, delivery, stack)
        elif not uploads.was_erased(stored, notice, stack.table):
            _register(stored, notice, Failure.of(error), stack)
            settle(stored.key, stack)
            count_failure(Failure.of(error))
        return

    with TemporaryDirectory() as folder:
        path = Path(folder, "source")
        sha256, sha1hex = objects.download(stored, path, stack)
        job = Job(id=sha256 + recipe.variant, token=uuid4().hex)
        fresh = DocumentItem(id=job.id, sha256=sha256, sha1hex=sha1hex)
        logger.set_correlation_id(job.token)
        if notice.id is None:
            if uploads.was_erased(stored, notice, stack.table) and not _has_begun(job.id, delivery, stack):
                return
            # The key comes first: an attempt that ends later finds it, and an earlier one is seen below.
            _register(stored, notice, job.id, stack)
        elif notice.id != job.id:
            raise SourceMissing("The file's options have been changed.", "Upload it again.")
        document = _claim(fresh, job, recipe, notice, delivery, stack)
        if notice.id is None and not stack.table.is_registered(job.id, stored.key):
            raise BeingErased  # an erasure took the key since it was registered, so begin again
        settle(stored.key, stack)
        if claims.holder(document, job.token):
            logger.info("Claimed", id=job.id)
            stack.table.note_variant(job.id)
            document = _read(path, job, recipe, delivery, stack)
            if document is None:
                discard_parts(job, stack)
    _carry_on(document, delivery, stack)


def _has_begun(id: str, delivery: Delivery, stack: Stack) -> bool:
    """Tell whether an earlier delivery claimed the document just after an erasure had taken its key."""
    document = stack.table.document(id) if delivery.tries > 1 else None
    return bool(document and document.claim and document.claim.owner == delivery.message_id)


def _register(stored: objects.Stored, notice: Notice, outcome: str | Failure, stack: Stack) -> None:
    """Of two uploads under one key, the earlier ends here if it has not ended yet."""
    upload, current = uploads.describe(stored, notice), stack.table.upload(stored.key)
    if current and current.uploaded:
        if upload.sequencer and uploads.is_later(current, upload):
            send_replaced(uploads.describe(None, notice.model_copy(update={"key": stored.key})), stack)
        elif not (current.announced or uploads.is_same_upload(current, upload)):
            send_replaced(current, stack)
    uploads.register(stored, notice, outcome, stack)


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
        # A merge from before an erasure may still be writing its revision, so its number is not used again.
        item = item or fresh.model_copy(update={"attempt": stack.table.erasures.attempts_erased(job.id)})
        return claims.take(item, claim, now, lease_until, again=bool(notice.again))

    return stack.table.change_document(job.id, edit)


def _let_go(
    notice: Notice, error: OatmillError, delivery: Delivery, stack: Stack, fate: Fate = "gone"
) -> None:
    """The object cannot be read. An earlier delivery may have got far enough not to need it."""
    document = abandon(notice, delivery.message_id, Failure.of(error), fate, stack)
    _carry_on(document, delivery, stack)


def _read(path: Path, job: Job, recipe: Recipe, delivery: Delivery, stack: Stack) -> DocumentItem | None:
    try:
        parts = split(path, job, recipe, delivery.deadline, stack)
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
        job.id,
        lambda item: claims.hand_over(
            item, job.token, parts.batches, parts.pages, parts.pages_done, lease_until
        ),
    )


def _carry_on(document: DocumentItem | None, delivery: Delivery, stack: Stack) -> None:
    """Take the step that the item calls for, which an earlier delivery may have died before taking."""
    if document is None or (claim := document.claim) is None:
        return
    if claim.stage == "ended":
        announce(document, stack)
    elif claim.stage == "running" and claim.owner == delivery.message_id:
        if claim.batches:
            show_progress(document.id, stack)
        stack.start_workflow(Job(id=document.id, token=claim.token), claim.batches)
