import json


def schema() -> None:
    """Print the JSON Schema of experiment files, for an editor."""
    from icodle.experiments.schema import Experiment

    described = Experiment.model_json_schema()
    # A file may leave out the model's section, and write one value where a list is allowed.
    described["required"] = ["data"]
    model = described["properties"]["model"]
    described["properties"]["model"] = {"anyOf": model["oneOf"]}
    for section in described["$defs"].values():
        for name, setting in section.get("properties", {}).items():
            if "items" in setting:
                section["properties"][name] = {"anyOf": [setting, setting["items"]]}
    print(json.dumps(described, indent=2))
