"""Loads a 500 MB CSV file with pandas and with Lanewise, and prints seconds and peak memory.

Usage: load.py FOLDER    (needs pandas, and Linux; the made-up files are kept in FOLDER for the next run)
"""
import os
import statistics
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
HOME = HERE.parent.parent
JAR = HOME / "target" / "launcher" / "lanewise.jar"
BIN = Path(os.environ["JAVA_HOME"], "bin") if os.environ.get("JAVA_HOME") else Path()
ROWS, FEATURES, RUNS = 1_050_000, 50, 3

# In processes of their own, since a child's peak memory starts at its parent's.
WRITE = f"""
import sys, numpy as np
values = np.random.default_rng(0).normal(size=(int(sys.argv[2]), {FEATURES}))
np.savetxt(sys.argv[1], np.c_[values, values[:, 0] > 0], fmt=["%.6f"] * {FEATURES} + ["%d"], delimiter=",",
           header=",".join(f"x{{i}}" for i in range({FEATURES})) + ",y", comments="")
"""
PANDAS = """
import sys, time, pandas
start = time.perf_counter()
pandas.read_csv(sys.argv[1])
print(time.perf_counter() - start)
"""


def table(folder, rows):
    file = folder / f"{rows}.csv"
    if not file.exists():
        subprocess.run([sys.executable, "-c", WRITE, folder / "unfinished", str(rows)], check=True)
        (folder / "unfinished").rename(file)
    return file


def measure(command):
    """The seconds that the command prints, and its peak resident megabytes."""
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        seconds = float(process.stdout.read())
        return seconds, os.wait4(process.pid, 0)[2].ru_maxrss * 1024 / 1e6


def main():
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    whole, tenth = table(folder, ROWS), table(folder, ROWS // 10)
    subprocess.run([HOME / "lanewise", "--version"], check=True)  # Builds the jar if need be.
    subprocess.run([BIN / "javac", "-cp", JAR, "-d", folder, HERE / "Load.java"], check=True)
    java = [BIN / "java", "-cp", f"{JAR}{os.pathsep}{folder}"]
    jobs = {
        "pandas.read_csv": [sys.executable, "-c", PANDAS, whole],
        "read, fit and encodeInPlace": [*java, "Load", whole],
        "the same on a tenth": [*java, "Load", tenth],
        "stream under -Xmx128m": [*java, "-Xmx128m", "Load", whole, str(FEATURES)],
    }
    runs = [[measure(command) for command in jobs.values()] for _ in range(RUNS)]
    print(f"{whole.stat().st_size / 1e6:.0f} MB of text, {ROWS * (FEATURES + 1) * 4 / 1e6:.0f} MB of floats")
    for name, figures in zip(jobs, zip(*runs)):
        seconds, memory = map(statistics.median, zip(*figures))
        print(f"{name:30} {seconds:6.2f} s {memory:6.0f} MB")


if __name__ == "__main__":
    main()
