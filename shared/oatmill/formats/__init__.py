"""From bytes to pages. Everything here but `sniff` runs in a worker process that can be killed."""
