"""The cases of `card-referee grade`, and the code that runs a solution and reports its failures."""
