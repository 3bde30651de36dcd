"""Drafted alt text, from a model on this machine or from a server that the user names."""
