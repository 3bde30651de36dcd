"""Word2Image's constants: those that the paper gives, and those that it leaves open."""

# Given.
CANDIDATES = 1_000
INCONSISTENCY = 0.8
MERGE_KEYWORDS = 6
PICTURES_A_CLUSTER = 20
SHOWN_KEYWORDS = 4

# Left open, and set here.
RELATED_TAGS = 20
LEAST_BACKGROUND = 10  # A collection counts as at least this many times the candidates.
CORRELATION_THRESHOLD = 1  # Th: a picture needs more related tags than this.
RAREST_KEYWORD = 2  # I(K), in pictures.
COMMONEST_KEYWORD = 0.5  # I(K), as a share of the collection.
HYPONYM_DEPTH = 3
TOP_KEYWORDS = 100  # M.
LINKAGE = "average"  # Over cosine distances.
INCONSISTENCY_DEPTH = 2
MERGE_OVERLAP = 3  # Clusters merge when they share more top keywords than this.
CRITERIA_WEIGHTS = (1.0, 1.0, 1.0)  # Saliency, size and coherence, each scaled to 0..1.
