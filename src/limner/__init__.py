"""Limner puts the right pictures into a text, and explains a word with pictures."""
