"""Marking hand calculations: the trace is worked again on a student's numbers."""
