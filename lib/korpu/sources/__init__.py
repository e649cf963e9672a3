"""Where corpora, dictionaries and vectors come from: users' files and public services."""
