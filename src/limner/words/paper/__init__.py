"""Word2Image: saliency, clusters and their representatives."""
