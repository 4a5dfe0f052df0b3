"""The questions that simulation answers: advice, balance and the best split."""
