from icodle.cli.options import Changes, ExperimentFile, Out, Scheduler, ShowText, Workers


def compare(
    experiment: ExperimentFile,
    out: Out = None,
    changes: Changes = None,
    scheduler: Scheduler = None,
    workers: Workers = 1,
    show_text: ShowText = False,
) -> None:
    """Run every combination under `compare:`, and write the tables: results/NAME by default."""
    from icodle.experiments.compare import compare
    from icodle.experiments.plan import read_plan

    plan = read_plan(experiment, changes or ())
    compare(plan, out, scheduler=scheduler, workers=workers, show_text=show_text)
