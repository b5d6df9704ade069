"""Worker processes read the documents, so that a bad page can cost no more than itself."""
