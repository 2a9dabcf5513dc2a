"""Runs `lanewise train` and scikit.py as whole processes on public tables, and prints scores and times.

Usage: compare.py CORPUS/tables [TABLE...]    (needs pandas and scikit-learn)
"""
import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd
from sklearn.datasets import load_svmlight_file

HERE = Path(__file__).resolve().parent
LAUNCHER = HERE.parent.parent / "lanewise"
SEEDS = ("1", "2", "3")


def unnamed(path, **options):
    return pd.read_csv(path, header=None, **options).add_prefix("c")


def libsvm(path):
    inputs, labels = load_svmlight_file(str(path), n_features=180)
    return pd.DataFrame(inputs.toarray().astype(int)).add_prefix("c").assign(label=labels.astype(int))


def last(table, rows):
    return table[:-rows], table[-rows:]


def every_fifth(table):
    return table[table.index % 5 != 4], table[table.index % 5 == 4]


# Name: the training and test rows, the target and the task.
TABLES = {
    "optdigits": (lambda d: (unnamed(d / "optdigits.tra"), unnamed(d / "optdigits.tes")), "c64", "classify"),
    "letter": (lambda d: last(unnamed(d / "letter-recognition.data", skiprows=1), 4000), "c0", "classify"),
    "dna": (lambda d: (libsvm(d / "dna.scale"), libsvm(d / "dna.scale.t")), "label", "classify"),
    "penguins": (lambda d: every_fifth(pd.read_csv(d / "penguins.csv")), "species", "classify"),
    "titanic": (
        lambda d: every_fifth(pd.read_csv(d / "titanic.csv").drop(columns=["name", "ticket", "cabin"])),
        "survived",
        "classify",
    ),
    "winequality-red": (lambda d: every_fifth(pd.read_csv(d / "winequality-red.csv")), "quality", "regress"),
}


def run(*command):
    """The command's output and its seconds."""
    # These settings would hold OpenBLAS to old kernels.
    environment = {k: v for k, v in os.environ.items() if k not in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")}
    started = time.perf_counter()
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return done.stdout, time.perf_counter() - started


def compare(name, corpus, scratch):
    split, target, task = TABLES[name]
    train, test = scratch / f"{name}.train.csv", scratch / f"{name}.test.csv"
    for rows, path in zip(split(corpus), (train, test)):
        rows.to_csv(path, index=False)
    ours, theirs = [], []
    for seed in SEEDS:
        output, seconds = run(
            LAUNCHER, "train", train, "--test", test, "--target", target, "--task", task, "--seed", seed, "--json"
        )
        ours.append((json.loads(output)["accuracy" if task == "classify" else "r2"], seconds))
        output, seconds = run(sys.executable, HERE / "scikit.py", train, test, target, task, seed)
        theirs.append((float(output), seconds))
    scores = [statistics.mean(score for score, _ in runs) for runs in (ours, theirs)]
    times = [statistics.median(seconds for _, seconds in runs) for runs in (ours, theirs)]
    print(
        f"| {name} | {scores[0]:.4f} | {scores[1]:.4f} | {times[0]:.2f} | {times[1]:.2f} | {times[0] / times[1]:.2f} |",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("tables", nargs="*", default=list(TABLES))
    arguments = parser.parse_args()
    run(LAUNCHER, "doctor")  # Builds, if that is needed, before anything is timed.
    print("| Table | Score | scikit-learn | Seconds | scikit-learn | Time ratio |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.tables:
            compare(name, arguments.corpus, Path(scratch))


if __name__ == "__main__":
    main()
