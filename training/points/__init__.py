"""The grader of statements, and the grades that it learns from."""
