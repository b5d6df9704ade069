"""The pipeline that the library, the command line and the stack all run.

`document` opens a file and has its pages read, by a `pool` of `worker` processes that do `jobs`.
The pages wait in a `store` until `assembly` turns them into exports.
"""

# In a pipe or a file, each message follows its length.
LENGTH_BYTES = 8
