"""Word translation for languages with little data."""
