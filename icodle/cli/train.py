import json

from icodle.cli.options import Changes, ExperimentFile, Out, Overwrite


def train(
    experiment: ExperimentFile,
    out: Out = None,
    changes: Changes = None,
    overwrite: Overwrite = False,
) -> None:
    """Train a model, and write its folder: saved_models/NAME by default."""
    from icodle.experiments.plan import read_plan
    from icodle.experiments.train import train_plan

    folder = train_plan(read_plan(experiment, changes or ()), out, overwrite=overwrite).folder
    assert folder

    from icodle.evaluation.summaries import results_table

    results_table(json.loads((folder / "metrics.json").read_bytes())).show()
    print(folder)
