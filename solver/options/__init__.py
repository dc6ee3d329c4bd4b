"""Options, each declared once. The command line, a problem file and the API all feed one `parse`."""
