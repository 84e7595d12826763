from typing import Annotated

from typer import Option

from icodle.cli.options import Changes, ExperimentFile, Out, Scheduler, Workers

Budget = Annotated[
    float | None,
    Option(min=0, metavar="MINUTES", help="Aim to end in this time; 10 with no tune: block."),
]


def tune(
    experiment: ExperimentFile,
    out: Out = None,
    changes: Changes = None,
    budget: Budget = None,
    scheduler: Scheduler = None,
    workers: Workers = 1,
) -> None:
    """Search for the best settings, and write the results: results/NAME-tuning by default."""
    from icodle.experiments.plan import read_plan
    from icodle.experiments.tuning.tune import tune, tune_output
    from icodle.progress import working

    plan = read_plan(experiment, changes or ())
    out = tune_output(plan, out).folder
    with working("Tuning"):
        tables = tune(plan, out, minutes=budget, scheduler=scheduler, workers=workers)
    for table in tables:
        table.without_empty_columns().show()
        print()
    print(out)
