"""The pipeline that the library, the command line and the stack all run.

`document` opens a file, and `scheduling` has `workers` read its pages. `packing` lays each out and encodes
it, and it waits in a `store` until `assembly` hands the document to the exports.
"""

# In a pipe or a file, each message follows its length.
LENGTH_BYTES = 8
