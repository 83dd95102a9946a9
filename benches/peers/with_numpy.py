"""A Gaussian process's mean on a grid, by NumPy, from the eigenvectors of each axis's kernel."""

import numpy as np
from harness import attempt, problem

xs, ys = np.array(problem["xs"]), np.array(problem["ys"])
results = np.reshape(problem["results"], (len(ys), len(xs)))
ridge = (problem["noise"] / problem["signal"]) ** 2


def spectrum(ticks):
    return np.linalg.eigh(np.exp(-0.5 * ((ticks[:, None] - ticks) / problem["length"]) ** 2))


def mean():
    x_values, x_vectors = spectrum(xs)
    y_values, y_vectors = (x_values, x_vectors) if np.array_equal(xs - xs[0], ys - ys[0]) else spectrum(ys)
    variances = np.outer(y_values, x_values)
    return y_vectors @ (y_vectors.T @ results @ x_vectors * variances / (variances + ridge)) @ x_vectors.T


attempt("Kronecker", mean, patience=1)
