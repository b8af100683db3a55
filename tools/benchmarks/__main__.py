"""`python -m tools.benchmarks [part …]` prints the tables of docs/performance.md."""

import sys

from tools.benchmarks import everyday, fits, sliders

PARTS = [
    sliders.frames,
    sliders.worst_frames,
    sliders.other_labs,
    sliders.table_frames,
    fits.fits,
    fits.drawn_fits,
    fits.narrow_fits,
    fits.special_fits,
    fits.vanishing_w,
    fits.scaling,
    everyday.start_up,
    everyday.chapters,
    everyday.tables,
    everyday.ranking,
]


def shown(seconds: float) -> str:
    return f"{1000 * seconds:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


if __name__ == "__main__":
    parts = {part.__name__: part for part in PARTS}
    if not set(sys.argv[1:]) <= set(parts):
        sys.exit(f"Choose parts from: {' '.join(parts)}")
    for name in sys.argv[1:] or parts:
        print(f"\n### `{name}`\n\n| work | ours | beside | theirs | speed-up | goal |")
        print("| --- | --: | --- | --: | --: | --- |")
        for work, ours, peer, theirs, goal in parts[name]():
            cells = [work, shown(ours), peer, "", "", ""]
            if theirs:
                cells[3:5] = shown(theirs), f"{theirs / ours:.3g}×"
            if theirs and goal:
                cells[5] = f"{goal:.2g}×" + ("" if theirs / ours >= goal else " **missed**")
            print("|", " | ".join(cells), "|", flush=True)
