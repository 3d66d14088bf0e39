"""Turns a row of floats into probabilities. It reads the row in the server's own memory."""

import os

import numpy as np

import hawser


def softmax(arguments: dict[str, hawser.Tensor], call: hawser.Call) -> object:
    x = np.asarray(arguments["x"])
    y = np.exp(x - x.max())
    return {"y": y / y.sum()}


with hawser.connect(os.environ["SERVER_ADDRESS"]) as peer:
    hawser.Calls(peer, {"softmax": softmax}).serve()
