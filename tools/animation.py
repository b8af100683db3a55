"""`python -m tools.animation` films the explorer in Chromium, for the README."""

import io
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from tools import driver
from tools.course import ROOT

# Each slider, and the shares of its length that it passes through.
MOVES = [("ν", [0.52, 0.9, 0.52]), ("σ", [0.5, 0.27, 0.72, 0.5])]

if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as home,
        driver.course_server(Path(home)) as address,
        driver.chromium() as browser,
    ):
        notebook = driver.Notebook(browser, address)
        notebook.run_all()
        [lab], frames = notebook.labs(1), []
        for label, stops in MOVES:
            legs = len(stops) - 1
            for share in np.interp(np.arange(0, legs, 1 / 7), range(legs + 1), stops):
                lab.slide(label, share, steps=1)
                frames.append(Image.open(io.BytesIO(lab.element.screenshot())).convert("RGB"))
        notebook.close()
    file = ROOT / "docs/images/explorer.webp"
    frames[0].save(file, save_all=True, append_images=frames[1:], duration=170, loop=0, quality=80)
