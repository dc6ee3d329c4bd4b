"""A task and a key of their own for every student, made from the teacher's table."""
