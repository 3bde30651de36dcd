"""A word and a library to a collage (Word2Image), and word lists to dictionaries and decks."""
