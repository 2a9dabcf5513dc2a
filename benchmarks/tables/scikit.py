"""The pandas and scikit-learn equivalent of `lanewise train`: prints the default MLP's test score.

Usage: scikit.py TRAIN.csv TEST.csv TARGET classify|regress SEED
"""
import sys

import pandas as pd
from sklearn.compose import TransformedTargetRegressor, make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

train_path, test_path, target, task, seed = sys.argv[1:]
train, test = pd.read_csv(train_path), pd.read_csv(test_path)
numbers = make_pipeline(SimpleImputer(), StandardScaler())
categories = make_pipeline(SimpleImputer(strategy="most_frequent"), OneHotEncoder(handle_unknown="ignore"))
if task == "classify":
    network = MLPClassifier(random_state=int(seed))
else:
    network = TransformedTargetRegressor(MLPRegressor(random_state=int(seed)), transformer=StandardScaler())
model = make_pipeline(
    make_column_transformer(
        (numbers, make_column_selector(dtype_include="number")),
        (categories, make_column_selector(dtype_exclude="number")),
    ),
    network,
)
model.fit(train.drop(columns=target), train[target])
print(model.score(test.drop(columns=target), test[target]))
