"""The `korpu` command, one file per subcommand."""
