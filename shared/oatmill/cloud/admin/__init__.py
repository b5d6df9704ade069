"""These modules operate a stack: its clients, the sweep, reprocessing and erasing."""
