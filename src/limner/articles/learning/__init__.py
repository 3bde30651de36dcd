"""Learning from illustrated documents, and measuring agreement with their editors."""
