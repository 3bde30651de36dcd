"""From a document and a library to a Plan."""
