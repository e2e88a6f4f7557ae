"""Looking ahead in sampled worlds: a race of moves, a tree below it, an evaluator, and proofs."""
