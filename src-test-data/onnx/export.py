"""Exports the ONNX fixtures with the real tools, beside inputs and ONNX Runtime's outputs.

    micromamba create -n fixtures -c conda-forge pytorch scikit-learn pandas onnx onnxscript skl2onnx onnxruntime
    micromamba run -n fixtures python src-test-data/onnx/export.py

NAME.input.csv holds the graph's inputs joined in graph order. NAME.expected.csv holds its outputs
likewise; for a classifier, its probabilities.
"""

import warnings
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pandas as pd
import torch
from skl2onnx import to_onnx
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, RobustScaler, StandardScaler
from torch import nn
from torch.nn import functional as F

HERE = Path(__file__).parent
ROWS = 9
rng = np.random.default_rng(1)


def record(name, model, inputs, outputs=None, calls=1):
    """Saves a model and its results; `calls` splits the rows for a fixed batch size."""
    for node in model.graph.node:  # Exporters note stack traces here, with local paths.
        node.doc_string = ""
        del node.metadata_props[:]
    del model.graph.metadata_props[:]
    onnx.save(model, HERE / f"{name}.onnx")
    session = onnxruntime.InferenceSession(model.SerializeToString())
    names = [i.name for i in session.get_inputs()]
    parts = zip(*(np.split(x, calls) for x in inputs))
    results = [session.run(outputs, dict(zip(names, part))) for part in parts]
    expected = np.vstack([join(result, ROWS // calls) for result in results])
    np.savetxt(HERE / f"{name}.input.csv", join(inputs, ROWS), "%.9g", ",")
    np.savetxt(HERE / f"{name}.expected.csv", expected, "%.9g", ",")


def join(tensors, rows):
    tables = [[list(m.values()) for m in t] if isinstance(t, list) else t for t in tensors]
    return np.hstack([np.asarray(t, np.float64).reshape(rows, -1) for t in tables])


def export(name, module, inputs, opset=None, batch=None):
    """Uses the TorchScript exporter if an opset is given, else the torch.export one."""
    example = tuple(torch.from_numpy(x[:batch]) for x in inputs)
    names = [f"x{i}" for i in range(len(inputs))]
    if opset:
        axes = None if batch else {n: {0: "batch"} for n in names}
        path = HERE / f"{name}.onnx"
        torch.onnx.export(module.eval(), example, path, dynamo=False, opset_version=opset,
                          input_names=names, dynamic_axes=axes)
        model = onnx.load(path)
    else:
        rows = torch.export.Dim("batch")
        model = torch.onnx.export(module.eval(), example, dynamo=True, input_names=names, verbose=False,
                                  dynamic_shapes=tuple({0: rows} for _ in inputs)).model_proto
    record(name, model, inputs, calls=ROWS // (batch or ROWS))


def shaken(module):
    """Moves the normalisations off their initial ones and zeros, which would hide mistakes."""
    with torch.no_grad():
        for m in module.modules():
            if isinstance(m, (nn.LayerNorm, nn.BatchNorm1d, nn.PReLU)):
                for tensor in [*m.parameters(), *m.buffers()]:
                    if tensor.is_floating_point():
                        tensor.add_(torch.rand_like(tensor) * 0.5)
    return module


class Residual(nn.Module):
    def __init__(self):
        super().__init__()
        self.stem, self.head = nn.Linear(7, 12), nn.Linear(12, 3)
        self.blocks = nn.ModuleList(
            nn.Sequential(nn.LayerNorm(12), nn.Linear(12, 20), nn.GELU(form), nn.Dropout(), nn.Linear(20, 12))
            for form in ("none", "tanh"))

    def forward(self, x):
        x = F.silu(self.stem(x))
        for block in self.blocks:
            x = x + block(x)
        return self.head(x)


class Embeddings(nn.Module):
    def __init__(self):
        super().__init__()
        self.user, self.items = nn.Embedding(11, 4), nn.Embedding(30, 3)
        self.register_buffer("offsets", torch.tensor([0, 10, 20]))
        self.mlp = nn.Sequential(nn.Linear(4 + 9 + 3 + 2, 8), nn.ReLU(), nn.Linear(8, 1), nn.Sigmoid())

    def forward(self, user, items, numbers):
        vectors = self.items(items + self.offsets)
        parts = [self.user(user), vectors.view(vectors.size(0), -1), vectors.mean(1), numbers]
        return self.mlp(torch.cat(parts, 1))


class Heads(nn.Module):
    """A duelling value head, a clamped policy, log-probabilities, a unit vector and a choice."""

    def __init__(self):
        super().__init__()
        self.body = nn.Sequential(nn.Flatten(), nn.Linear(6, 16), nn.PReLU(16), nn.Linear(16, 16), nn.SELU())
        self.value, self.advantage = nn.Linear(16, 1), nn.Linear(16, 4)

    def forward(self, x):
        h = self.body(x)
        a = self.advantage(h)
        mean, spread = a.chunk(2, dim=1)
        policy = torch.where(mean > 0, mean.clamp(max=0.2), -F.softplus(spread) ** 2)
        q = self.value(h) + a - a.mean(1, keepdim=True)
        return q, policy, F.log_softmax(a, 1), F.normalize(a), a.argmax(1)


class Tokens(nn.Module):
    """Layers applied to each field of a row, and attention between the fields."""

    def __init__(self):
        super().__init__()
        self.norm, self.mix, self.head = nn.LayerNorm(4), nn.Linear(4, 4), nn.Linear(4, 2)

    def forward(self, x):
        t = self.norm(x.reshape(x.shape[0], 3, 4))
        t = (self.mix(t) @ t.transpose(1, 2)).softmax(-1) @ t
        return self.head(t[:, 0] + t.sum(1))


class Policy(nn.Module):
    """An actor as stable-baselines3 builds it, acting deterministically."""

    def __init__(self):
        super().__init__()
        self.body = nn.Sequential(nn.Linear(4, 8), nn.Tanh())
        self.logits, self.value = nn.Linear(8, 3), nn.Linear(8, 1)

    def forward(self, x):
        h = self.body(x)
        choices = torch.distributions.Categorical(logits=self.logits(h), validate_args=False)
        action = choices.probs.argmax(1)
        return action, self.value(h), choices.log_prob(action)


def normal(*shape):
    return rng.standard_normal((ROWS, *shape)).astype(np.float32)


def pytorch():
    torch.manual_seed(1)
    batch_norm = nn.Sequential(nn.BatchNorm1d(5), nn.Linear(5, 9), nn.BatchNorm1d(9), nn.LeakyReLU(0.1),
                               nn.Linear(9, 6), nn.ELU(), nn.BatchNorm1d(6), nn.Linear(6, 3), nn.Softmax(1))
    ids = [rng.integers(0, 11, ROWS), rng.integers(0, 10, (ROWS, 3)), normal(2)]
    for name, module, inputs in [("residual", Residual(), [normal(7)]), ("batch_norm", batch_norm, [normal(5)]),
                                 ("embeddings", Embeddings(), ids), ("heads", Heads(), [normal(2, 3)]),
                                 ("tokens", Tokens(), [normal(12)])]:
        shaken(module)
        export(f"torch_{name}_opset11", module, inputs, 11)
        export(f"torch_{name}_dynamo", module, inputs)
        if name in ("residual", "embeddings", "tokens"):
            export(f"torch_{name}_batch3", module, inputs, 17, batch=3)


def scikit_learn():
    x = (rng.standard_normal((200, 4)) * [1, 10, 0.5, 3] + [0, 50, 1e5, -7]).astype(np.float32)
    z = (x - x.mean(0)) / x.std(0)
    holes = np.where(rng.random(x.shape) < 0.15, np.float32("nan"), x)
    mlp = dict(hidden_layer_sizes=(8,), max_iter=300, learning_rate_init=0.01, random_state=1)

    def fit(name, steps, table, target, outputs=None, **options):
        pipeline = make_pipeline(*steps).fit(table, target)
        columns = isinstance(table, pd.DataFrame)
        inputs = [table[[c]].to_numpy()[:ROWS] for c in table] if columns else [table[:ROWS]]
        record(f"sklearn_{name}", to_onnx(pipeline, table[:1], name=name, **options), inputs, outputs)

    names = np.array(["high", "low", "middle"])[z[:, :3].argmax(1)]
    fit("classifier", [SimpleImputer(), StandardScaler(), MLPClassifier(**mlp)], holes, names, ["output_probability"])
    fit("binary", [RobustScaler(), MLPClassifier(activation="tanh", **mlp)], x, np.where(z[:, 0] > 0, 7, -1),
        ["probabilities"], options={"zipmap": False})
    fit("targets", [StandardScaler(), MLPRegressor(activation="logistic", **mlp)], x.astype(np.float64), z[:, :3])
    columns = ColumnTransformer([("a", MinMaxScaler(), ["d", "a"]), ("b", StandardScaler(), ["b", "c"])])
    fit("columns", [columns, MLPRegressor(**mlp)], pd.DataFrame(x, columns=list("abcd")), z[:, 0] * z[:, 1])


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    pytorch()
    scikit_learn()
    export("torch_policy_dynamo", Policy(), [normal(4)])
