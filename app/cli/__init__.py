"""The `card-referee` command, and the line formats of the three exercises."""
