"""The HTTP layer: routes, authentication, limits, errors, the docs page and the server."""
