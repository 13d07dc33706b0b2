"""A small system for experiments: a lemma changes as most training lemmas with the same last letters do."""

import json
from collections import Counter, defaultdict

from reinflect import ReinflectError
from reinflect.rules.alignment import Change, change
from reinflect.system import Guess


class Endings:
    kind = "inflection"
    uses_extra = False

    def __init__(self, rules, letters):
        self.rules, self.letters = rules, letters

    @classmethod
    def check_settings(cls, kind, settings):
        if set(settings) - {"letters"} or not settings.get("letters", "2").isdecimal():
            raise ReinflectError("The only setting is letters, a whole number.")

    @classmethod
    def fit(cls, data, options):
        letters = int(options.settings.get("letters", "2"))
        counts = defaultdict(Counter)
        for row in data.train:
            for context in contexts(row, letters):
                counts[context][change(row.lemma, row.form)] += 1
        return cls({context: changes.most_common(1)[0][0] for context, changes in counts.items()}, letters)

    def predict(self, rows, known=(), nbest=1):
        answers = []
        for row in rows:
            rules = [self.rules[context] for context in contexts(row, self.letters) if context in self.rules]
            answers.append([Guess(Change(*rules[0]).apply(row.lemma), 1.0) if rules else Guess(row.lemma, 0.0)])
        return answers

    def save(self, path):
        path.write_text(json.dumps([self.rules, self.letters]))

    @classmethod
    def load(cls, path):
        return cls(*json.loads(path.read_text()))


def contexts(row, letters):
    """The row's tags with each ending of its lemma, from the longest to none."""
    return [f"{row.tags} {row.lemma[-length:] if length else ''}" for length in range(letters, -1, -1)]
