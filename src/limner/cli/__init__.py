"""The limner command."""
