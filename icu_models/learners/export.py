"""Fitted estimators as plain-array predictors."""

from typing import Any

import numpy as np
from sklearn.base import is_classifier

from icu_models.errors import Refusal
from icu_models.predictors import Link, Predictor, Trees

LARGEST = np.finfo(np.float64).max


def export(estimator: Any, name: str | None = None) -> Predictor:
    """The predictor of a built-in learner: one that has a `to_predictor` method."""
    if not hasattr(estimator, "to_predictor"):
        raise Refusal(
            f"The learner {name or type(estimator).__name__} ({type(estimator).__name__}) works in "
            "memory but cannot be saved. Leave it out, or give it a `to_predictor` method."
        )
    return estimator.to_predictor()


def from_lightgbm(model: Any, link: Link = "identity", intercept: float = 0.0) -> Trees:
    """A LightGBM booster or estimator, whose raw score plus `intercept` becomes the margin."""
    booster = getattr(model, "booster_", model)
    # The text form is read several times faster than the JSON one, and has as many digits.
    head, *blocks = booster.model_to_string().partition("end of trees")[0].split("\nTree=")
    trees = [dict(line.split("=") for line in block.split("\n")[1:] if line) for block in blocks]
    decisions = np.array(" ".join(tree["decision_type"] for tree in trees).split(), dtype=int)
    zero_is_missing = (decisions >> 2 == 1).any()
    unusual = any(tree["num_cat"] != "0" or tree["is_linear"] != "0" for tree in trees)
    if unusual or zero_is_missing or booster.num_model_per_iteration() != 1:
        raise Refusal(
            "LightGBM models with categorical splits, linear leaves, several classes or "
            "zero_as_missing cannot be saved. Train without them."
        )
    scale = 1 / len(trees) if "\naverage_output" in head else 1.0

    def read(key: str, dtype: type = int) -> np.ndarray:
        return np.fromstring(" ".join(tree[key] for tree in trees).strip(), dtype, sep=" ")

    # All the splits, then all the leaves, to which each tree points as -1, -2 and so on.
    leaves = read("num_leaves")
    splits = leaves - 1
    first_split, first_leaf = splits.cumsum() - splits, splits.sum() + leaves.cumsum() - leaves
    tree_of = np.repeat(np.arange(len(trees)), splits)
    threshold = read("threshold", float).clip(-LARGEST, LARGEST)
    nodes = {
        side: np.where(child < 0, first_leaf[tree_of] + ~child, first_split[tree_of] + child)
        for side, child in (("left", read("left_child")), ("right", read("right_child")))
    }
    nodes["column"] = read("split_feature")
    # Where it met no NaN in training, LightGBM reads NaN as zero.
    nodes["missing_left"] = np.where(decisions >> 2 == 2, decisions >> 1 & 1, threshold >= 0)
    return Trees.from_nodes(
        booster.num_feature(),
        np.where(splits > 0, first_split, first_leaf),
        **{key: np.pad(one, (0, leaves.sum()), constant_values=-1) for key, one in nodes.items()},
        number=np.concatenate([threshold, read("leaf_value", float) * scale]),
        intercept=intercept,
        link=link,
    )


def from_sklearn_trees(model: Any, link: Link = "identity") -> Trees:
    """A scikit-learn tree, or the mean of a forest; for a classifier, P(second class)."""
    members = [model] if hasattr(model, "tree_") else getattr(model, "estimators_", [])
    is_forest = hasattr(model, "bootstrap") and not hasattr(model, "estimators_features_")
    if not (hasattr(model, "tree_") or is_forest) or model.n_outputs_ != 1:
        raise Refusal(f"{type(model).__name__} is not a fitted tree or forest with one output.")
    if is_classifier(model) and len(model.classes_) != 2:
        raise Refusal("Only trees for two classes can be saved.")
    nodes = [_sklearn_nodes(member.tree_, 1 / len(members)) for member in members]
    return _joined(model.n_features_in_, nodes, link)


def _sklearn_nodes(tree: Any, scale: float) -> dict[str, np.ndarray]:
    threshold = _before_rounding(tree.threshold)
    return {
        "left": tree.children_left,
        "right": tree.children_right,
        "column": tree.feature,
        "missing_left": tree.missing_go_to_left,
        "number": np.where(tree.children_left < 0, tree.value[:, 0, -1] * scale, threshold),
    }


def _before_rounding(threshold: np.ndarray) -> np.ndarray:
    """The largest doubles that go left once scikit-learn has rounded them to single precision."""
    below = threshold.astype(np.float32)
    below = np.where(below > threshold, np.nextafter(below, np.float32(-np.inf)), below)
    halfway = (below.astype(float) + np.nextafter(below, np.float32(np.inf))) / 2
    rounds_up = halfway.astype(np.float32) > below
    return np.where(rounds_up, np.nextafter(halfway, -np.inf), halfway).clip(-LARGEST, LARGEST)


def _joined(width: int, trees: list[dict[str, np.ndarray]], link: Link) -> Trees:
    sizes = np.array([len(tree["left"]) for tree in trees])
    roots = np.cumsum(sizes) - sizes
    nodes = {key: np.concatenate([tree[key] for tree in trees]) for key in trees[0]}
    for side in ("left", "right"):
        nodes[side] = np.where(nodes[side] < 0, -1, nodes[side] + np.repeat(roots, sizes))
    return Trees.from_nodes(width, roots, **nodes, intercept=0.0, link=link)
