"""From dictionary entries to training and test pairs."""
