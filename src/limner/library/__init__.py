"""The catalog, its search structures, and indexing."""
