"""Generated tables to try the table lab on. They describe no real plant."""

import numpy as np
import pandas as pd

PLANTED = ("B-042", "B-097", "B-131")


def batches() -> pd.DataFrame:
    """160 batches from a reactor. Three are faulty, and two have lost a reading.

    In B-042 one reading is far off. In the other two, each reading is within its usual range,
    but they do not belong together.
    """
    table = _ordinary(first=1, count=160, seed=11)
    table.loc[41, "pH"] = 9.4
    table.loc[96, ["temperature (°C)", "pressure (kPa)"]] = [84.6, 188.0]
    table.loc[130, ["temperature (°C)", "pressure (kPa)", "yield (%)"]] = [76.0, 184.0, 93.9]
    table.loc[[17, 110], "pH"] = np.nan
    return table


def new_batches() -> pd.DataFrame:
    """The next 30 batches. From B-186 on, the pressure gauge reads 35 kPa too high."""
    table = _ordinary(first=161, count=30, seed=12)
    table.loc[25:, "pressure (kPa)"] += 35
    return table


def _ordinary(first: int, count: int, seed: int) -> pd.DataFrame:
    random = np.random.RandomState(seed)
    heat, noise = random.standard_normal(count), random.standard_normal((3, count))
    numbers = np.arange(first, first + count)
    return pd.DataFrame(
        {
            "batch": [f"B-{number:03}" for number in numbers],
            "date": (np.datetime64("2025-12-31") + numbers.astype("timedelta64[D]")).astype(str),
            "shift": random.choice(["day", "night"], count),
            "temperature (°C)": (80 + 2.5 * heat).round(1),
            "pressure (kPa)": (205 + 11 * heat + 3 * noise[0]).round(0),
            "pH": (7 + 0.2 * noise[1]).round(2),
            "yield (%)": (90 + 2 * heat + 0.6 * noise[2]).round(1),
            "vessel (L)": 500,
        }
    )
