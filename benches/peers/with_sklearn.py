"""A Gaussian process's mean on a grid, by scikit-learn, with the kernel given."""

import numpy as np
from harness import attempt, problem
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF

points = np.array([[x, y] for y in problem["ys"] for x in problem["xs"]])
results = np.array(problem["results"])
ridge = (problem["noise"] / problem["signal"]) ** 2
regressor = GaussianProcessRegressor(RBF(problem["length"]), alpha=ridge, optimizer=None)

attempt("fixed kernel", lambda: regressor.fit(points, results).predict(points))
