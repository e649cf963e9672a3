"""A line that names the settings behind a score, so that two scores can be told comparable or not."""

from importlib.metadata import version

from korpu.pipeline.artifacts import MANIFEST, Artifact
from korpu.pipeline.run import SIDES, Run


def signature(run: Run, method: str, model: Artifact) -> str:
    """Training settings appear once if both languages share them, else as source/target."""
    dictionaries, trainings = run.read("dictionaries"), []
    for side in SIDES:
        folder = run.work / run.read("train")["methods"][method]["scored"][side]
        # A joint model's two languages are folders within one artifact.
        trainings.append(Artifact(folder if (folder / MANIFEST).exists() else folder.parent).settings)
    parts = {"korpu": version("korpu"), "pair": f"{run.source}-{run.target}", "method": method}
    for name in trainings[0] | trainings[1]:
        if name not in ("orthography", "seed"):
            parts[name] = "/".join(dict.fromkeys(str(training.get(name, "-")) for training in trainings))
    parts |= {name: value for name, value in model.settings.items() if name not in ("retrieval", "copy")}
    parts |= {
        "min_count": dictionaries["min_count"],
        "data": run.artifact(dictionaries["lexicon"]).fingerprint,
    }
    return "|".join(f"{name}:{value}" for name, value in parts.items())
