"""`kgbuild sample` as a whole process, beside DimmWitted (HazyResearch/sampler) on two threads."""

import sys
import tempfile
from pathlib import Path

from common import KGBUILD, arguments, run, timed, write_shape

# Learning epochs and sweeps. On the first three, these bring DimmWitted to an RMSE of about 0.01.
SHAPES = {"features": (0, 2000), "clusters": (0, 3000), "grid": (0, 3000), "sticky": (0, 2000), "learning": (200, 1000)}


def main():
    given = arguments(__doc__, dw={"help": "DimmWitted's program"}, seed={"type": int, "default": 1})

    def report(name, folder, result, *command):
        seconds = timed(run, *command)
        error = float(run(sys.executable, given.shared / "factor_graphs.py", "score", folder, result))
        print(f"{folder.name:40}{name:12}RMSE {error:.4f} {seconds:7.1f} s", flush=True)

    with tempfile.TemporaryDirectory() as scratch:
        result, small = (
            Path(scratch, "inference_result.out.text"),
            sorted((given.shared / "data" / "sampler").glob("*/")),
        )
        for folder in small:  # these also compile the kernels
            report("kgbuild", folder, result, *KGBUILD, "sample", folder, "-o", result, "--l2", 0)
        for shape, (epochs, sweeps) in SHAPES.items():
            folder = Path(scratch, shape)
            write_shape(given.shared, shape, folder, given.seed)
            report("kgbuild", folder, result, *KGBUILD, "sample", folder, "-o", result)
            if given.dw:
                parts = ("meta", "variables", "factors", "weights")
                files = [word for part in parts for word in (f"-{part[0]}", folder / f"graph.{part}")]
                options = "-o", scratch, "-l", epochs, "-i", sweeps, "-c", 1, "-t", 2, "-q"
                report("DimmWitted", folder, result, given.dw, "gibbs", *files, *options)


if __name__ == "__main__":
    main()
