"""One cold ``snakemake --cores 2 all``, and other whole runs. Memory is the largest process's.

The cold run also writes ``results/studies.csv``: each study's seconds and peak memory, and the
longest job. Those seconds are the jobs' own records. They count imports, but not the quarter of a
second in which a job starts and checks its code.

To keep the cold run's results, set ``RHOGRAPH_BENCHMARK_RUN`` to a folder that has none yet.
``python docs/update.py --results FOLDER/results`` then takes the manual's tables from them.
"""

import os
import sys
from pathlib import Path

from harness import REPOSITORY, Case
from job_costs import study_rows, watching_peaks
from run import COLUMNS
from snakemake_runs import configured, planetoid_folder, snakemake

IN_TURN = True  # each row starts from what the earlier ones left
STUDIES = REPOSITORY / "benchmarks" / "results" / "studies.csv"


def cold_folder(scratch):
    folder = Path(os.environ.get("RHOGRAPH_BENCHMARK_RUN") or scratch / "all").resolve()
    if (folder / "results").exists():
        sys.exit(f"{folder} has results, so a run there would not be cold; name another folder")
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def cases(scratch):
    planetoid_folder()
    folder = cold_folder(scratch)
    with watching_peaks(folder) as peaks:
        yield Case("all", "cold", snakemake(folder, "all"), repeat=False)
    studies = study_rows(folder, peaks)
    print(studies.to_string(index=False), flush=True)
    studies.reindex(columns=COLUMNS).to_csv(STUDIES, index=False)

    for target in "citation", "all":
        yield Case(target, "nothing to do", snakemake(folder, target))
    yield Case("demo", "cold", snakemake(configured(scratch / "demo", {}), "demo"), repeat=False)

    own = [{"name": f"own{index}", "graph": "edges"} for index in range(10)]
    wide = configured(scratch / "wide", {"seeds": 100, "datasets": own})
    (wide / "edges").write_text("a b\n")
    yield Case("all", "dry run, 100 seeds, 10 data sets", snakemake(wide, "all", "-n", "--quiet"))
