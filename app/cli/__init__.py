"""The `crosscheck` command. Each module's `commands` object adds subcommands to it."""
