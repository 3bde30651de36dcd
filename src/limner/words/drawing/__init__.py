"""A collage as a picture, a page or a deck."""
