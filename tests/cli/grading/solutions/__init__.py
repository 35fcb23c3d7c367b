"""Solutions to the three exercises, in a student's style. They share no code with the package.

Each module has a function `solve`, from the input of one case to its output.
"""
