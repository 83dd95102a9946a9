//! Options and semi-Markov decision processes.
