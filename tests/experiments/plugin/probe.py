"""An outside system that adds a suffix, reports what it was shown, and fails or dawdles on request."""

import json
import os
import signal
import time

from reinflect.core.files import write_text
from reinflect.core.hardware import cores
from reinflect.system import Guess


class Probe:
    @classmethod
    def fit(cls, data, options):
        if options.settings.get("raise") == str(options.seed):
            raise RuntimeError("boom")
        if options.settings.get("die") == str(options.seed):
            os.kill(os.getpid(), signal.SIGKILL)
        start = int(options.checkpoint.read_text()) if options.checkpoint.exists() else 0
        steps = int(options.settings.get("steps", 0))
        for step in range(start, steps):
            time.sleep(0.02)
            write_text(options.checkpoint, str(step + 1), force=True)
            options.progress("training", step + 1, steps)
        system = cls()
        system.suffix = options.settings.get("suffix", "s")
        system.padding = int(options.settings.get("padding", 0))
        system.details = {
            "process": os.getpid(),
            "cores": cores(),
            "resumed_at": start,
            "shown": [*data.train, *data.dev, *data.dev_known],
            "extra": list(data.extra),
        }
        return system

    def predict(self, rows, known=(), nbest=1):
        self.details["shown"] += [*rows, *known]
        return [[Guess(row.lemma + self.suffix, 1.0)] for row in rows]

    def save(self, path):
        path.write_text(json.dumps("s" + " " * self.padding))

    @classmethod
    def load(cls, path):
        raise NotImplementedError


class Listening(Probe):
    """Adds the suffix that makes a listed word."""

    @classmethod
    def fit(cls, data, options):
        return super().fit(data, options).with_words(data.words)

    def with_words(self, words):
        self.details["words"] = dict(words)
        return self

    def predict(self, rows, known=(), nbest=1):
        listed = [[word for word in self.details["words"] if word[:2] == row.lemma[:2]] for row in rows]
        return [[Guess([*words, row.lemma + "s"][0], 1.0)] for row, words in zip(rows, listed, strict=True)]
