"""The default method's evidence and the ranker that weighs it."""
