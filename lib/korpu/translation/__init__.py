"""The stored model and the object that answers queries."""
