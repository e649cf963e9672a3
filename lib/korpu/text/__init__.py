"""From raw text to word ids: languages, markup, normalising, tokens."""
