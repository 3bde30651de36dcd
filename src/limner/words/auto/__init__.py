"""The default method: candidates, their relevance, and a varied choice among them."""
