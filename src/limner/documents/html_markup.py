from limner.documents.styles import stylesheet

__all__ = ["stylesheet"]
