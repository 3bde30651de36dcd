"""Reading documents as paragraphs, and splicing figures into their own bytes."""
