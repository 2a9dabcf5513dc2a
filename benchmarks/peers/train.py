"""PyTorch's and scikit-learn's entries in a training race; the class Epochs gives the rules.

Usage: train.py pytorch|sklearn FILE WIDTHS BATCH ROWS EPOCHS RATE SECONDS
"""

import sys
import time
import warnings

import numpy as np

WARM_UP_ROWS = 4000


def read(path, widths, rows):
    """Gives the inputs, the class numbers, and each layer's weights (outputs x inputs) and bias."""
    shapes = [(rows, widths[0]), (rows, widths[-1])]
    for inputs, outputs in zip(widths, widths[1:]):
        shapes += [(outputs, inputs), (outputs,)]
    with open(path, "rb") as file:
        x, targets, *rest = [np.fromfile(file, "<f4", np.prod(s)).reshape(s) for s in shapes]
    return x, targets.argmax(1), list(zip(rest[::2], rest[1::2]))


class PyTorch:
    def __init__(self, layers, batch, rate):
        import torch

        torch.set_num_threads(1)
        torch.set_flush_denormal(True)
        torch.manual_seed(0)
        self.torch, self.batch = torch, batch
        self.layers = [[torch.tensor(a, requires_grad=True) for a in layer] for layer in layers]
        self.adam = torch.optim.Adam(sum(self.layers, []), lr=rate, fused=True)

    def forward(self, x, y):
        # Functions rather than modules, whose hooks cost a few percent on small batches.
        f = self.torch.nn.functional
        for layer in self.layers[:-1]:
            x = f.linear(x, *layer).relu_()
        return f.cross_entropy(f.linear(x, *self.layers[-1]), y)

    def fit(self, x, y, epochs):
        x, y = self.torch.from_numpy(x), self.torch.from_numpy(y)
        for _ in range(epochs):
            for rows in self.torch.randperm(len(x)).split(self.batch):
                self.adam.zero_grad()
                self.forward(x.index_select(0, rows), y.index_select(0, rows)).backward()
                self.adam.step()

    def loss(self, x, y):
        with self.torch.no_grad():
            return self.forward(self.torch.from_numpy(x), self.torch.from_numpy(y)).item()


class ScikitLearn:
    def __init__(self, layers, batch, rate):
        import sklearn
        from sklearn.neural_network import MLPClassifier

        sklearn.set_config(assume_finite=True)
        warnings.simplefilter("ignore")
        self.classes = np.arange(len(layers[-1][1]))
        self.mlp = MLPClassifier(
            [len(bias) for _, bias in layers[:-1]],
            alpha=0,
            batch_size=batch,
            learning_rate_init=rate,
            random_state=0,
        )
        # It has no way to be given weights but to replace those of a first fit.
        inputs = np.zeros((1, layers[0][0].shape[1]), np.float32)
        self.mlp.partial_fit(inputs, [0], classes=self.classes)
        del self.mlp._optimizer
        self.mlp.coefs_ = [weights.T.copy() for weights, _ in layers]
        self.mlp.intercepts_ = [bias.copy() for _, bias in layers]

    def fit(self, x, y, epochs):
        for _ in range(epochs):
            self.mlp.partial_fit(x, y)

    def loss(self, x, y):
        return -np.log(self.mlp.predict_proba(x)[np.arange(len(y)), y]).mean(dtype=np.float64)


def race(engine, path, widths, batch, rows, epochs, rate, seconds):
    x, y, layers = read(path, [int(width) for width in widths.split("-")], int(rows))

    def fresh():
        return {"pytorch": PyTorch, "sklearn": ScikitLearn}[engine](layers, int(batch), float(rate))

    before = fresh().loss(x, y)
    fresh().fit(x[:WARM_UP_ROWS], y[:WARM_UP_ROWS], 1)
    times = []
    while len(times) < 2 or sum(times) < float(seconds):
        model = fresh()
        begin = time.perf_counter()
        model.fit(x, y, int(epochs))
        times.append(time.perf_counter() - begin)
    print(min(times) / int(epochs), before, model.loss(x, y))


if __name__ == "__main__":
    race(*sys.argv[1:])
