"""A battle's state, its journal and its snapshots, and the machine that runs rules on them."""
