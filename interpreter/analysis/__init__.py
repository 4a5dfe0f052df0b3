"""Questions about many battles: odds, simulation, comparison and the best split."""
