"""Draws the speed-up over each peer from the figures that `lanewise bench --out` wrote.

Usage: chart.py RESULTS.tsv CHART.svg    (needs matplotlib; the last figure for a cell counts)
"""

import csv
import sys
from statistics import geometric_mean

import matplotlib

matplotlib.use("agg")
from matplotlib import pyplot

PANELS = [
    ("onnxruntime", "vs ONNX Runtime", "Inference against ONNX Runtime"),
    ("training", "vs PyTorch", "Training against PyTorch"),
    ("online", "vs FANN", "Online backpropagation against FANN"),
]
WIN, LOSS = "#2a6fb0", "#c8553d"


def read(path):
    figures = {}
    with open(path, encoding="utf-8", newline="") as file:
        for table, cell, column, value in csv.reader(file, delimiter="\t"):
            figures.setdefault((table, column), {})[cell] = float(value)
    return [(title, figures[t, c]) for t, c, title in PANELS if (t, c) in figures]


def draw(panels, path):
    pyplot.rcParams.update({"font.size": 9, "svg.fonttype": "none", "svg.hashsalt": "lanewise"})
    heights = [len(cells) + 0.5 for _, cells in panels]
    figure, grid = pyplot.subplots(
        len(panels),
        squeeze=False,
        sharex=True,
        height_ratios=heights,
        figsize=(7.5, 0.22 * sum(heights) + 0.45 * len(panels) + 0.5),
        layout="constrained",
    )
    for axes, (title, cells) in zip(grid[:, 0], panels):
        ratios = list(cells.values())
        labels = [cell.replace(" x", " × ") for cell in cells]
        colours = [WIN if ratio >= 1 else LOSS for ratio in ratios]
        axes.barh(labels, [ratio - 1 for ratio in ratios], left=1, color=colours)
        for row, ratio in enumerate(ratios):
            axes.text(max(1, ratio) * 1.02, row, f"{ratio:.2f}×", va="center")
        axes.set_title(f"{title}: geometric mean {geometric_mean(ratios):.2f}×", loc="left")
        axes.axvline(1, color="black", linewidth=0.8)
        axes.set_ylim(len(cells) - 0.4, -0.6)
        axes.tick_params(axis="y", length=0)
        axes.spines[["top", "right", "left"]].set_visible(False)
    everything = [ratio for _, cells in panels for ratio in cells.values()]
    axes.set_xscale("log", base=2)
    axes.set_xlim(min(everything + [1]) * 0.9, max(everything + [1]) * 1.4)
    axes.xaxis.set_major_formatter("{x:g}×")
    axes.set_xlabel("The peer's time divided by Lanewise's, for each workload × rows")
    figure.savefig(path, metadata={"Date": None})


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    found = read(sys.argv[1])
    if not found:
        sys.exit(f"{sys.argv[1]} has no figures of the onnxruntime, training or online suites")
    draw(found, sys.argv[2])
