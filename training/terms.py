"""Print the weights by which `summary/passages.py` tells the terms that minutes would use."""

import argparse
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from prosum.transforms.core.settings import Settings
from prosum.transforms.core.words import tokens
from prosum.transforms.ranking import rank
from prosum.transforms.summary.passages import term_signs
from prosum.transforms.text.language import stem
from training.outcomes.calls import published_text, read_calls


def main() -> None:
    parser = argparse.ArgumentParser("python -m training.terms", description=__doc__)
    parser.add_argument("calls", help="the folder of the calls' series")
    folder, rows, is_noted = parser.parse_args().calls, [], []
    for call in read_calls(folder):
        noted = set(map(stem, tokens(published_text(Path(folder, call.meeting.source.id)))))
        signs = term_signs(call.meeting, rank(call.meeting, Settings()))
        rows += signs.values()
        is_noted += [term in noted for term in signs]
    model = LogisticRegression(fit_intercept=False, solver="newton-cholesky")
    print(model.fit(np.array(rows), is_noted).coef_[0].round(2).tolist())


if __name__ == "__main__":
    main()
