"""Where corpora, dictionaries and vectors are downloaded from."""
