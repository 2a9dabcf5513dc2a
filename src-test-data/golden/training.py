"""Writes training.properties: PyTorch's weights after 20 steps, for each optimiser and loss.

Run with PyTorch installed: python src-test-data/golden/training.py

Every case trains the same 5-7-3 network with a tanh hidden layer on the same 24 rows, in their
order: five epochs of four batches, or 20 offline epochs. PyTorch works in double precision from
values that floats hold exactly. A case's settings are in Lanewise's own notation.
"""

from pathlib import Path

import torch
from torch import optim
from torch.nn import functional
from torch.optim import lr_scheduler

ROWS, INPUTS, HIDDEN, OUTPUTS, BATCH, STEPS = 24, 5, 7, 3, 6, 20
CLASS_WEIGHTS = [0.5, 3.0, 1.25]

torch.manual_seed(1)


def normal(*shape):
    return (torch.randn(*shape) * 256).round().double() / 256


inputs = normal(ROWS, INPUTS)
start = [normal(HIDDEN, INPUTS) / 2, normal(HIDDEN) / 4, normal(OUTPUTS, HIDDEN) / 2, normal(OUTPUTS) / 4]
targets = {
    "numbers": normal(ROWS, OUTPUTS),
    "classes": functional.one_hot(torch.randint(OUTPUTS, (ROWS,))).double(),
    "labels": torch.randint(2, (ROWS, OUTPUTS)).double(),
}


def per_row(function, **options):
    """Lanewise sums a loss over the outputs and takes the mean over the rows."""
    return lambda sums, wanted: function(sums, wanted, reduction="sum", **options) / len(sums)


def squared(sums, wanted):
    return per_row(functional.mse_loss)(sums, wanted) / 2


def weighted_classes(sums, wanted):
    return functional.cross_entropy(sums, wanted.argmax(1), torch.tensor(CLASS_WEIGHTS).double())


# The last activation, the loss, the targets, and that loss in PyTorch.
SQUARED = ("identity", "squared-error", "numbers", squared)
SIGMOID = ("sigmoid", "squared-error", "labels", lambda s, d: squared(s.sigmoid(), d))
HUBER = ("identity", "huber(0.5)", "numbers", per_row(functional.huber_loss, delta=0.5))
SOFTMAX = ("softmax", "cross-entropy", "classes", functional.cross_entropy)
BINARY = ("sigmoid", "cross-entropy", "labels", per_row(functional.binary_cross_entropy_with_logits))
WEIGHTED = ("softmax", "cross-entropy", "classes", weighted_classes)

SGD = ("sgd(0.1)", lambda p: optim.SGD(p, 0.1))
ADAM = ("adam(0.01)", lambda p: optim.Adam(p, 0.01))
SCHEDULES = {
    "step(2, 0.5)": lambda o: lr_scheduler.StepLR(o, 2, 0.5),
    "cosine(5, 0.1)": lambda o: lr_scheduler.CosineAnnealingLR(o, 5, 0.1 * o.defaults["lr"]),
}

CASES = {
    "sgd": (SQUARED, SGD, {}),
    "momentum": (SQUARED, ("momentum(0.05, 0.9)", lambda p: optim.SGD(p, 0.05, 0.9)), {}),
    "nesterov": (SQUARED, ("nesterov(0.05, 0.9)", lambda p: optim.SGD(p, 0.05, 0.9, nesterov=True)), {}),
    "rmsprop": (SQUARED, ("rmsprop(0.01)", lambda p: optim.RMSprop(p, 0.01)), {}),
    "rmsprop-tuned": (SQUARED, ("rmsprop(0.01, 0.9, 0.01)", lambda p: optim.RMSprop(p, 0.01, 0.9, 0.01)), {}),
    "adam": (SQUARED, ADAM, {}),
    "adam-tuned": (SQUARED, ("adam(0.01, 0.8, 0.95, 0.01)", lambda p: optim.Adam(p, 0.01, (0.8, 0.95), 0.01)), {}),
    "adamw": (SQUARED, ("adamw(0.01, 0.5)", lambda p: optim.AdamW(p, 0.01, weight_decay=0.5)), {}),
    "irprop": (SQUARED, ("irprop(0.01)", lambda p: optim.Rprop(p, 0.01)), {"mode": "offline"}),
    "online": (SIGMOID, SGD, {"mode": "online"}),
    "sigmoid-squared": (SIGMOID, ADAM, {}),
    "huber": (HUBER, SGD, {}),
    "softmax": (SOFTMAX, SGD, {}),
    "softmax-adam": (SOFTMAX, ADAM, {}),
    "multi-label": (BINARY, SGD, {}),
    "class-weights": (WEIGHTED, SGD, {"mode": "offline", "classWeights": " ".join(map(str, CLASS_WEIGHTS))}),
    "l2": (SQUARED, ("adam(0.01)", lambda p: optim.Adam(p, 0.01, weight_decay=0.1)), {"l2": 0.1}),
    "clip": (SQUARED, SGD, {"clipNorm": 1.0}),
    "step-schedule": (SOFTMAX, ADAM, {"schedule": "step(2, 0.5)"}),
    "cosine-schedule": (SOFTMAX, SGD, {"schedule": "cosine(5, 0.1)"}),
}


def train(loss, wanted, make_optimizer, settings):
    parameters = [p.clone().requires_grad_() for p in start]
    w1, b1, w2, b2 = parameters
    optimizer = make_optimizer(parameters)
    schedule = SCHEDULES[settings["schedule"]](optimizer) if "schedule" in settings else None
    batch = {"offline": ROWS, "online": 1}.get(settings["mode"], BATCH)
    rows = min(ROWS, batch * STEPS)
    epochs = STEPS * batch // rows
    for _ in range(epochs):
        for x, d in zip(inputs[:rows].split(batch), wanted[:rows].split(batch)):
            optimizer.zero_grad()
            loss((x @ w1.T + b1).tanh() @ w2.T + b2, d).backward()
            if "clipNorm" in settings:
                torch.nn.utils.clip_grad_norm_(parameters, settings["clipNorm"])
            optimizer.step()
        if schedule:
            schedule.step()
    return {"rows": rows, "epochs": epochs, "weights": text(*parameters)}


def text(*tensors):
    return " ".join(f"{value:.10g}" for tensor in tensors for value in tensor.flatten().tolist())


lines = {"inputs": text(inputs), "start": text(*start), "cases": " ".join(CASES)}
lines |= {name: text(values) for name, values in targets.items()}
for name, ((activation, loss_name, kind, loss), (optimizer_name, make), extra) in CASES.items():
    settings = {"activation": activation, "loss": loss_name, "targets": kind, "optimizer": optimizer_name}
    settings |= {"mode": BATCH} | extra
    settings |= train(loss, targets[kind], make, settings)
    lines |= {f"{name}.{key}": value for key, value in settings.items()}

Path(__file__).with_suffix(".properties").write_text(
    f"# Written by training.py with PyTorch {torch.__version__}.\n"
    + "".join(f"{key}={value}\n" for key, value in lines.items())
)
