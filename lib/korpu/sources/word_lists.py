"""A pair's dictionaries, by name or by default, each handed over as a plain list of word pairs."""

import csv
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from korpu.errors import KorpuError
from korpu.pipeline.artifacts import Facts, Recipe, file_sha256
from korpu.progress import say
from korpu.sources import catalogue, panlex
from korpu.sources.client import Absent, Unavailable
from korpu.sources.downloads import Downloads
from korpu.sources.local import Entry, local_entry
from korpu.sources.panlex import Pair
from korpu.storage import write_lines

# Each group gives its first source that can be had.
DEFAULT_TRAIN = (("muse-full", "panlex-extract", "panlex"), ("wiktionary-full",))
LAST_RESORT = (("anastasopoulos",),)
DEFAULT_TEST = (("muse", "wiktionary"),)
Groups = tuple[tuple[str, ...], ...]


def wordsim_pairs(path: Path) -> list[Pair]:
    """(English, Yoruba): each row of the similarity set translates two words."""
    with path.open(encoding="utf-8", newline="") as file:
        return [(row[f"English{n}"], row[f"Yoruba{n}"]) for row in csv.DictReader(file) for n in (1, 2)]


@dataclass(frozen=True)
class WordLists:
    downloads: Downloads
    chosen_varieties: tuple[str | None, str | None]
    panlex_copy: Path | None

    def check(self, name: str, test: bool = False) -> None:
        run = self.downloads.run
        if self._covers(name, test):
            return
        if name == "panlex":
            raise KorpuError(
                f"no PanLex variety is known for {run.source} or {run.target}; "
                "give --panlex-variety or --target-panlex-variety, such as yor-000"
            )
        names = catalogue.TEST_NAMES if test else catalogue.TRAIN_NAMES
        others = "".join(f" or {other}" for other in names if self._covers(other, test))
        option = "--test" if test else "--dict"
        raise KorpuError(f"{name} has no {run.source}-{run.target} list; give {option} a file{others}")

    def named(self, name: str, test: bool = False) -> Entry:
        run = self.downloads.run
        listed = catalogue.word_list(name, run.source, run.target, test)
        if not listed:
            return self._panlex()
        entry = self.downloads.get(listed.remote)
        if name == "wordsim":
            path = run.work / entry["path"]
            entry = self._derived("wordsim", [entry], lambda: wordsim_pairs(path), entry["licence"])
        return entry | {"columns": "source-target" if listed.first_column == run.source else "target-source"}

    def default_train(self) -> list[Entry]:
        def choose() -> list[str]:
            failures: list[Unavailable] = []
            names = self._available(DEFAULT_TRAIN, failures) or self._available(LAST_RESORT, failures)
            # An outage must not pass for a language that has no dictionary.
            if not names and (outages := [error for error in failures if not isinstance(error, Absent)]):
                raise outages[0]
            return names

        return [self.named(name) for name in self._remembered("train", choose)]

    def default_test(self) -> Entry | None:
        names = self._remembered("test", lambda: self._available(DEFAULT_TEST, [], test=True))
        return self.named(names[0], test=True) if names else None

    def _remembered(self, role: str, choose: Callable[[], list[str]]) -> list[str]:
        run = self.downloads.run
        label = ".".join([run.source, run.target, *(uid or "default" for uid in self.chosen_varieties), role])
        return self.downloads.remembered(f"defaults/{label}.json", choose)

    def _available(self, groups: Groups, failures: list[Unavailable], test: bool = False) -> list[str]:
        names = []
        for group in groups:
            for name in (name for name in group if self._covers(name, test)):
                try:
                    self.named(name, test)
                except Unavailable as error:
                    say(f"  going on without {name}: {error}")
                    failures.append(error)
                else:
                    names.append(name)
                    break
        return names

    def _covers(self, name: str, test: bool) -> bool:
        run = self.downloads.run
        if name == "panlex":
            return all(self._varieties())
        return catalogue.word_list(name, run.source, run.target, test) is not None

    def _varieties(self) -> Pair:
        run, (source, target) = self.downloads.run, self.chosen_varieties
        return (
            source or panlex.default_variety(run.source) or "",
            target or panlex.default_variety(run.target) or "",
        )

    def _panlex(self) -> Entry:
        varieties = self._varieties()
        label = "_".join(["panlex", *varieties])
        if self.panlex_copy:
            files = panlex.local_files(self.panlex_copy)
            tables = [local_entry(file) for file in files]
            entry = self._derived(
                label, tables, lambda: panlex.local_pairs(files, varieties), catalogue.PANLEX_LICENCE
            )
        else:
            tables = self._mirror_tables(varieties)
            source, target = (self.downloads.run.work / table["path"] for table in tables)
            entry = self._derived(
                label,
                tables,
                lambda: panlex.joined(
                    panlex.mirror_words(source, varieties[0]),
                    panlex.mirror_words(target, varieties[1]),
                    hold_targets=tables[1]["bytes"] < tables[0]["bytes"],
                ),
                catalogue.PANLEX_LICENCE,
            )
        return entry | {"columns": "source-target"}

    def _mirror_tables(self, varieties: Pair) -> list[Entry]:
        tables = {}
        # English is by far the largest, so it waits until the other table proves to have words.
        for variety in sorted(varieties, key=lambda uid: uid.startswith("eng")):
            tables[variety] = table = self.downloads.get(catalogue.panlex_table(variety))
            if not next(panlex.mirror_words(self.downloads.run.work / table["path"], variety), None):
                raise Absent(f"PanLex's {table['name']} has no words of the variety {variety}")
        return [tables[variety] for variety in varieties]

    def _derived(
        self, label: str, inputs: list[Entry], read: Callable[[], Iterable[Pair]], licence: str
    ) -> Entry:
        run, name = self.downloads.run, f"{label}.tsv"

        def make(folder: Path) -> Facts:
            # A tab or a line end inside a word would break the columns.
            cells = ([" ".join(word.split()) for word in pair] for pair in read())
            lines = dict.fromkeys("\t".join(pair) for pair in cells if all(pair))
            if not lines:
                raise Absent(f"{' and '.join(entry['name'] for entry in inputs)}: no word pairs for {label}")
            write_lines(folder / name, lines)
            return {"pairs": len(lines), "sha256": file_sha256(folder / name)}

        recipe = Recipe(1, {"list": label}, {"files": [entry["sha256"] for entry in inputs]})
        artifact = run.build("word-lists", label, recipe, make)
        entry = {
            "path": f"{run.reference(artifact)}/{name}",
            "sha256": artifact.facts["sha256"],
            "name": name,
        }
        if "url" in inputs[0]:
            entry["url"] = inputs[0]["url"]
        return entry | {"licence": licence, "made_from": inputs}
