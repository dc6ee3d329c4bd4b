"""Method templates, format templates and the catalogues of words."""
