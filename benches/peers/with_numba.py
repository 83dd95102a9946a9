"""Random-sample Q-learning, compiled by numba, with its own generator or with one written inline."""

import sys

import numpy as np
from harness import attempt, problem
from numba import njit, uint64

successors = np.array(problem["successors"], dtype=np.uint32)
rewards = np.array(problem["rewards"])
STATES, ACTIONS = successors.shape
DISCOUNT, RATE, UPDATES = problem["discount"], problem["rate"], problem["updates"]


@njit(inline="always", fastmath=True)
def update(q, successors, rewards, state, action):
    after = successors[state, action]
    best = q[after, 0]
    for other in range(1, ACTIONS):
        best = max(best, q[after, other])
    q[state, action] += RATE * (rewards[after] + DISCOUNT * best - q[state, action])


@njit(fastmath=True)
def own(successors, rewards):
    q = np.zeros((STATES, ACTIONS))
    np.random.seed(1)
    for _ in range(UPDATES):
        update(q, successors, rewards, np.random.randint(STATES), np.random.randint(ACTIONS))
    return q


@njit(fastmath=True)
def inlined(successors, rewards):
    """Marsaglia's xorshift, with one draw for both the state and the action."""
    q = np.zeros((STATES, ACTIONS))
    bits = uint64(0x9E3779B97F4A7C15)
    for _ in range(UPDATES):
        bits ^= bits << uint64(13)
        bits ^= bits >> uint64(7)
        bits ^= bits << uint64(17)
        state = (bits >> uint64(32)) * uint64(STATES) >> uint64(32)
        action = (bits & uint64(0xFFFFFFFF)) * uint64(ACTIONS) >> uint64(32)
        update(q, successors, rewards, state, action)
    return q


learn = {"own": own, "inlined": inlined}[sys.argv[1]]
learn(successors, rewards)
attempt(f"{sys.argv[1]} generator", lambda: learn(successors, rewards), patience=1)
