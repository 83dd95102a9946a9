"""A home, solved by Storm as the least expected cost of reaching its last state."""

import sys

import stormpy
from harness import attempt, problem
from stormpy import datastructures, environments, models

states = len(problem["first_rows"])
builder = datastructures.SparseMatrixBuilder[float](
    rows=len(problem["costs"]), columns=states, has_custom_row_grouping=True, row_groups=states
)
builder.add_next_values(*zip(*problem["transitions"]), problem["first_rows"])
labels = models.StateLabeling(states)
for label, state in [("init", 0), ("done", states - 1)]:
    labels.add_label(label)
    labels.add_label_to_state(label, state)
costs = models.SparseRewardModel[float](optional_state_action_reward_vector=problem["costs"])
model = models.SparseMdp[float](models.SparseModelComponents[float](builder.build(), labels, {"": costs}))
question = stormpy.parse_property('Rmin=? [F "done"]')


def answer(result):
    """JSON has no infinity, which is the cost from inside a wall."""
    return [min(result.get_value(state), sys.float_info.max) for state in range(states - 1)]


for method in ["VALUE_ITERATION", "TOPOLOGICAL", "OPTIMISTIC_VALUE_ITERATION"]:
    for precision in [1e-6, 1e-7, 1e-8, 1e-9]:
        environment = stormpy.Environment()
        environment.solver().force_soundness = False
        environment.solver().min_max().method = getattr(environments.MinMaxMethod, method)
        environment.solver().min_max().precision = stormpy.Rational(precision)
        attempt(
            f"{method.lower().replace('_', ' ')}, {precision}",
            lambda: stormpy.model_checking(model, question, environment=environment),
            answer,
        )
