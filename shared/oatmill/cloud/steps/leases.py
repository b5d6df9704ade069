"""How long an attempt holds its document."""

# Outlasts the state machine's TimeoutSeconds.
WORKFLOW_LEASE_SECONDS = 25 * 3600
# Allows for clocks that disagree.
LEASE_MARGIN_SECONDS = 60
