"""From a table or a problem file, and options, to the problems that are to be worked."""
