"""A landscape, solved by QuantEcon."""

import numpy as np
from harness import attempt, problem
from quantecon.markov import DiscreteDP
from scipy import sparse

states, actions = np.shape(problem["successors"])
successors = np.ravel(problem["successors"])
pairs = np.arange(states * actions)
transitions = sparse.csr_matrix((np.ones(len(pairs)), (pairs, successors)), shape=(len(pairs), states))
rewards = np.array(problem["rewards"])[successors]
model = DiscreteDP(rewards, transitions, problem["discount"], pairs // actions, pairs % actions)

attempt("pi", lambda: model.solve("pi", max_iter=10_000).v)
for sweeps in [10, 20, 50, 100]:
    attempt(f"mpi, {sweeps} sweeps", lambda: model.solve("mpi", epsilon=1e-6, max_iter=10_000, k=sweeps).v)
