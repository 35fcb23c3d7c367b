"""The operations that the Python API and the HTTP API share.

Each has a pydantic request model, a result type and one function.
"""
