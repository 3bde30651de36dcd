"""Sentences, terms, readability, sentiment and WordNet."""
