"""The user's documents, collages and lists: kept on the server, and changed by named edits."""
