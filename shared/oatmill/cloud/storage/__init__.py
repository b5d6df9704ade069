"""These modules keep the stack's state in its table and buckets."""
