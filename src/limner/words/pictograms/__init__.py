"""The built-in pictograms: OpenMoji's drawings, found by Unicode's names for them."""
