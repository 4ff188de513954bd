"""Rebuild the bundled model in place, from the tables that `prosum import` wrote."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from torch.optim.swa_utils import AveragedModel
from tqdm import tqdm

from prosum.transforms.core.errors import ProsumError
from prosum.transforms.ranking.neural.encoder import ENCODER
from prosum.transforms.ranking.neural.model import BUNDLED, Model
from training.ranker import fine_tuning
from training.ranker.corpus import Labelled, read_corpus
from training.ranker.joining import fit_joint
from training.ranker.recipe import train_networks
from training.ranker.saving import to_bytes
from training.ranker.synthetic import SYNTHETIC, WRITTEN, divide, read_synthetic


def _fine_tuned(meetings: Sequence[Labelled]) -> bytes:
    encoder, optimizer = fine_tuning.begin()
    average = AveragedModel(encoder)  # does better on unseen meetings than any one pass's weights
    for number in range(len(fine_tuning.PASSES)):
        batches = fine_tuning.syllabus(meetings, number)
        steps = fine_tuning.teach(encoder, optimizer, batches, number)
        losses = list(tqdm(steps, f"pass {number + 1}", len(batches)))
        print(f"mean loss {np.mean(losses):.2f}")
        if fine_tuning.PASSES[number].copies:
            average.update_parameters(encoder)
    return fine_tuning.to_onnx(average.module)


def main() -> None:
    parser = argparse.ArgumentParser("python -m training.ranker", description=__doc__)
    parser.add_argument("icsi", help="the folder of ICSI's tables")
    parser.add_argument("ami", help="the folder of AMI's tables")
    parser.add_argument("--keep-encoder", action="store_true", help="rebuild only the rest")
    arguments = parser.parse_args()
    try:
        corpora = read_corpus("icsi", arguments.icsi) + read_corpus("ami", arguments.ami)
        training, held_out = divide(corpora + read_synthetic(WRITTEN))
    except ProsumError as error:
        sys.exit(str(error))
    if not arguments.keep_encoder:
        Path(ENCODER).write_bytes(_fine_tuned(training))
    # The written meetings' times are made up, so the networks have nothing to learn from them.
    ensembles = train_networks([one for one in training if one.corpus != SYNTHETIC])
    joint = fit_joint(held_out, Model(ensembles, np.empty(0)))
    Path(str(BUNDLED)).write_bytes(to_bytes(Model(ensembles, joint)))
    print(f"wrote {BUNDLED}")


if __name__ == "__main__":
    main()
