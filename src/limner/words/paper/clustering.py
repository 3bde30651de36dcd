"""The paper's sections 3.2, 3.3 and 4: clusters by keywords, then by colour, and their ranks."""

import numpy as np

from limner.arrays import Floats, Ints, rescale, top, unit
from limner.words import parameters


def cosine_distances(vectors: Floats) -> Floats:
    """Pictures without keywords are far from the others, and alike among themselves."""
    rows = np.column_stack([unit(vectors), ~vectors.any(axis=1)]).astype(np.float32)
    distances: Floats = np.maximum(1 - rows @ rows.T, 0)
    np.fill_diagonal(distances, 0)
    return distances


def squared_distances(points: Floats, others: Floats) -> Floats:
    squares = points @ (-2 * others.T)
    squares += (points * points).sum(axis=1)[:, None]
    squares += (others * others).sum(axis=1)
    return np.asarray(np.maximum(squares, 0, out=squares))


def groups(labels: Ints) -> list[Ints]:
    """The rows that bear each label."""
    order = np.argsort(labels, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)


def agglomerate(distances: Floats) -> list[Ints]:
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform

    if len(distances) < 2:
        return [np.arange(len(distances))]
    # Rounded, or float noise between equal pictures would count as inconsistency.
    tree = linkage(squareform(distances, checks=False).round(5), parameters.LINKAGE)
    return groups(fcluster(tree, parameters.INCONSISTENCY, depth=parameters.INCONSISTENCY_DEPTH))


def top_keywords(vectors: Floats, n: int) -> Ints:
    """A cluster's most salient keywords, by their sum over its pictures."""
    sums = vectors.sum(axis=0)
    best = top(sums, n)
    return np.asarray(best[sums[best] > 0])


def merge(clusters: list[Ints], vectors: Floats) -> list[Ints]:
    """Largest first, each joins the first cluster with which it shares enough top keywords."""
    merged: list[Ints] = []
    tops = np.zeros((len(clusters), vectors.shape[1]), bool)
    for cluster in sorted(clusters, key=len, reverse=True):
        own = top_keywords(vectors[cluster], parameters.MERGE_KEYWORDS)
        alike = np.flatnonzero(tops[: len(merged), own].sum(axis=1) > parameters.MERGE_OVERLAP)
        if len(alike):
            merged[alike[0]] = np.concatenate([merged[alike[0]], cluster])
        else:
            tops[len(merged), own] = True
            merged.append(cluster)
    return merged


def k_means(points: Floats, k: int) -> Ints:
    """Seeded, so the same points give the same labels."""
    from scipy.cluster.vq import kmeans, vq

    centres, _ = kmeans(points, k, iter=3, seed=0)
    return np.asarray(vq(points, centres)[0])


def split_by_colour(cluster: Ints, moments: Floats) -> list[Ints]:
    k = round(len(cluster) / parameters.PICTURES_A_CLUSTER)
    return [cluster[rows] for rows in groups(k_means(moments[cluster], k))] if k > 1 else [cluster]


def combined_distances(semantic: Floats, moments: Floats) -> Floats:
    """Semantic and visual distance, each with a mean of one."""
    visual = np.sqrt(squared_distances(moments, moments))
    np.fill_diagonal(visual, 0)
    visual /= max(float(visual.mean()), 1e-6)
    visual += semantic / max(float(semantic.mean()), 1e-6)
    return np.asarray(visual)


def coherence(cluster: Ints, distances: Floats) -> float:
    """Mean distance to the pictures outside over mean distance within; 1 if either is lacking."""
    size, outside = len(cluster), len(distances) - len(cluster)
    if size < 2 or not outside:
        return 1.0
    rows = distances[cluster]
    within = float(rows[:, cluster].sum())
    between = (rows.sum() - within) / (size * outside)
    return float(between / max(within / (size * (size - 1)), 0.1))


def cluster_scores(clusters: list[Ints], vectors: Floats, distances: Floats) -> Floats:
    """Section 4's criteria: the saliency of a cluster's keywords, its size, and its coherence."""
    criteria = [
        (vectors[cluster].max(axis=0).sum(), len(cluster), coherence(cluster, distances))
        for cluster in clusters
    ]
    return np.asarray(rescale(np.array(criteria, float)) @ parameters.CRITERIA_WEIGHTS)


def by_representativeness(cluster: Ints, distances: Floats) -> Ints:
    """Nearest to the rest of the cluster first."""
    sums = distances[cluster][:, cluster].sum(axis=1)
    return np.asarray(cluster[np.argsort(sums, kind="stable")])
