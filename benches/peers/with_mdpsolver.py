"""A landscape, solved by mdpsolver."""

import mdpsolver
import numpy as np
from harness import attempt, problem

successors = np.array(problem["successors"])
model = {
    "discount": problem["discount"],
    "rewards": np.array(problem["rewards"])[successors].tolist(),
    "tranMatColumns": successors[:, :, None].tolist(),
    "tranMatProbs": np.ones(successors.shape + (1,)).tolist(),
}


def fresh():
    """A solver that has run before would start from its last answer."""
    solver = mdpsolver.model()
    solver.mdp(**model)
    return [solver]


def solve(solver):
    solver.solve("mpi", 1e-6, update, parIterLim=sweeps, makeFinalCheck=False, parallel=False)
    return solver


for update in ["standard", "gs"]:
    for sweeps in [10, 30, 100]:
        attempt(f"mpi, {update}, {sweeps} sweeps", solve, lambda solver: solver.getValueVector(), fresh, 0.1)
