"""Runs Debian's Weka 3.6 and Petilla on the same table and folds, for the tests and the benchmark."""

import atexit
import json
import shutil
import subprocess
import tempfile
from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from analytics.classification.paper.grid import classify_fold

JAR = Path("/usr/share/java/weka.jar")
IS_INSTALLED = JAR.exists() and shutil.which("javac") is not None
COMMANDS = {
    "nb": "bayes.NaiveBayes",
    "nbdis": "bayes.NaiveBayes -D",
    "rbfn": "functions.RBFNetwork -S {seed}",
    "smo": "functions.SMO",
    "ib1": "lazy.IB1",
    "ib3": "lazy.IBk -K 3",
    "jrip": "rules.JRip -S {seed}",
    "j48": "trees.J48",
    "rforest": "trees.RandomForest -S {seed}",
    "rtree": "trees.RandomTree -S {seed}",
}


@cache
def _compiled():
    """A folder that holds the compiled oracle until Python exits."""
    folder = tempfile.TemporaryDirectory()
    subprocess.run(["javac", "-cp", JAR, "-d", folder.name, Path(__file__).with_name("WekaOracle.java")], check=True)
    atexit.register(folder.cleanup)
    return folder.name


@dataclass
class Table:
    """Labelled cells. Of `folds` folds, cell i is tested in number i mod `folds`."""

    values: np.ndarray
    labels: np.ndarray
    levels: np.ndarray

    @property
    def n_classes(self):
        return int(self.labels.max()) + 1

    def arff(self):
        sizes = [*self.levels, self.n_classes]
        kinds = ["{" + ",".join(f"{code}.0" for code in range(size)) + "}" if size else "numeric" for size in sizes]
        rows = np.column_stack([self.values, self.labels]).tolist()
        header = ["@relation cells", *(f"@attribute m{j} {kind}" for j, kind in enumerate(kinds)), "@data"]
        return "\n".join(header + [",".join(map(repr, row)).replace("nan", "?") for row in rows])

    def ask_weka(self, *arguments):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "table.arff")
            path.write_text(self.arff())
            java = ["java", "-XX:+UseSerialGC", "-cp", f"{JAR}:{_compiled()}", "WekaOracle"]
            output = subprocess.run([*java, path, *arguments], stdout=subprocess.PIPE, text=True, check=True).stdout
        return [json.loads(line) for line in output.splitlines()]

    def blank(self, models, selections, seeds):
        shape = (len(seeds), len(self.labels), self.n_classes)
        return {(model, selection): np.full(shape, np.nan) for model in models for selection in selections}

    def by_weka(self, models, selections, folds, only=None, seeds=(1,)):
        """(seeds, cells, classes) probabilities by pipeline, and CPU seconds by fold and selection."""
        runs = [(model, number) for model in models for number in range(len(seeds))]
        commands = [COMMANDS[model].format(seed=seeds[number]) for model, number in runs]
        chosen = ",".join(map(str, only or range(folds)))
        result, seconds = self.blank(models, selections, seeds), Counter()
        answers = self.ask_weka(",".join(commands), ",".join(selections), str(folds), chosen)
        for fold, run, selection, spent, shares in answers:
            model, number = runs[run]
            result[model, selection][number, fold::folds] = shares
            seconds[fold, selection] += spent
        return result, seconds

    def by_petilla(self, models, selections, folds, only=None, seeds=(1,)):
        """(seeds, cells, classes) probabilities by pipeline."""
        result = self.blank(models, selections, seeds)
        options = {"n_classes": self.n_classes, "levels": self.levels, "models": models, "selections": selections}
        for fold in only or range(folds):
            test = np.arange(len(self.labels)) % folds == fold
            for number, seed in enumerate(seeds):
                typed = classify_fold(self.values[~test], self.labels[~test], self.values[test], seed=seed, **options)
                for pipeline, shares in typed.probabilities.items():
                    result[pipeline][number, test] = shares
        return result
