"""The default method: evidence about a short list, features, and the choice of pairs."""
