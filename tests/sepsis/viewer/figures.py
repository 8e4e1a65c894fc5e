"""Reads a timeline as its viewer sees it."""


def trace(figure, name):
    return next(found for found in figure["data"] if found.get("name") == name)


def in_view(figure, name):
    """The heights of a trace's points within the time axis."""
    (start, end), found = figure["layout"]["xaxis"]["range"], trace(figure, name)
    return [y for x, y in zip(found["x"], found["y"], strict=True) if start < x < end]


def heights(figure, name):
    """Of a lane's blocks, each of which has four corners."""
    return trace(figure, name)["y"][1::4]


def titles(figure):
    return [label["text"] for label in figure["layout"]["annotations"]]


def hover(figure, x):
    """All that the hover boxes say at one place on the time axis."""
    boxes = (found for found in figure["data"] if found["hoverinfo"] != "skip")
    return "<br>".join(box["text"][box["x"].index(x)] for box in boxes if x in box["x"])
