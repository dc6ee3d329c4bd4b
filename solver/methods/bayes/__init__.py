"""Naive Bayes: over categories and numbers, and over the words of texts."""
