"""Until the word ranking takes its encoder from its collection."""

from limner.encoders.protocols import TextEncoder

WIDTH = 384


def text_encoder(encoder: TextEncoder) -> TextEncoder:
    return encoder
