"""Why a fact has its probability, how good the probabilities are, and what to label next."""
