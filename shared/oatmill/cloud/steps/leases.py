"""How long an attempt holds its document."""

# Outlasts the state machine's TimeoutSeconds, which lets batches wait for days in the OCR queue.
WORKFLOW_LEASE_SECONDS = 13 * 86400 + 3600
# Allows for clocks that disagree.
LEASE_MARGIN_SECONDS = 60
