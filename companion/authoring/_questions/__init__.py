"""The kinds of question, and the checker of their answers."""
