"""Pre-training the learned estimator."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from rhograph.estimation.network import log_density
from rhograph.nn.batches import loss_curves
from rhograph.nn.device import pick_device
from rhograph.nn.layers import seeded
from rhograph.nn.training import Schedule, fit, require_finite
from rhograph.nn.weights import save_weights

type Corpus = dict[str, Tensor]


class Estimator(nn.Module):
    """The weights that ``log_density`` takes."""

    def __init__(self, corpus: Corpus, hidden: int, seed: int) -> None:
        super().__init__()
        levels = corpus["levels"].shape[-1]
        local = corpus["local"].shape[-1]
        overall = corpus["overall"].shape[-1]
        inputs = {"gaps": levels, "levels": levels, "local": local, "overall": overall}
        shapes = {f"from_{name}": (size, hidden) for name, size in inputs.items()}
        shapes |= dict.fromkeys(["from_context", "weight1", "weight2"], (hidden, hidden))
        shapes["to_gates"] = (hidden, levels + 1)
        generator = seeded(seed)
        for name, shape in shapes.items():
            start = nn.init.xavier_uniform_(torch.empty(shape), gain=0.5, generator=generator)
            self.register_parameter(name, nn.Parameter(start))
        for name in "context_bias", "bias1", "bias2":
            self.register_parameter(name, nn.Parameter(torch.zeros(hidden)))
        self.register_buffer("gaps", torch.eye(levels) - torch.ones(levels - 1).diag(-1))

    def error_ratio(self, graphs: Corpus) -> Tensor:
        """Each graph's error as a multiple of degree's."""
        weights = self.state_dict(keep_vars=True)
        estimate = log_density(weights, graphs["levels"], graphs["local"], graphs["overall"])
        miss = estimate - graphs["truth"]
        return (miss - miss.mean(1, keepdim=True)).abs().mean(1) / graphs["degree_error"]


def pretrain(
    out: Path,
    shards: list[Path],
    hidden: int,
    batch: int,
    seed: int,
    device: str,
    epochs: int,
    lr: float,
    decay: float,
    checkpoints: Path | None = None,
) -> None:
    """Store the weights of the best epoch on the last tenth of the corpus, and the loss curve."""
    where = pick_device(device)
    stored = [np.load(shard / "corpus.npz") for shard in shards]
    corpus = {
        name: torch.as_tensor(np.concatenate([shard[name] for shard in stored]), device=where)
        for name in stored[0]
    }
    model = Estimator(corpus, hidden, seed).to(where)
    count = int(0.9 * len(corpus["truth"]))  # of training graphs

    def ratio(graphs: Tensor | slice) -> Tensor:
        ratios = model.error_ratio({name: values[graphs] for name, values in corpus.items()})
        return (ratios + (ratios - 0.9).clip(min=0)).mean()  # losing to degree costs double

    def losses(epoch: int) -> Iterator[Tensor]:
        order = torch.as_tensor(np.random.default_rng([seed, epoch]).permutation(count))
        return map(ratio, order.to(where, non_blocking=True).split(batch))

    def evaluate() -> Tensor:
        validation = ratio(slice(count, None))
        train = ratio(slice(count // 9 + 1))  # about as many graphs as are held out
        return torch.stack([validation, train])

    checkpoint = checkpoints / "model" if checkpoints else None
    history = fit(model, losses, evaluate, Schedule(epochs, lr, decay), checkpoint=checkpoint)
    require_finite(history, "the density estimator")
    loss_curves(history).to_csv(out / "loss.csv")
    save_weights(model, out / "density.safetensors")
