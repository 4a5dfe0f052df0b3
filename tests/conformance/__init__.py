"""A rule has one meaning, however it is run. These tests hold every way of running to that.

`generator/` writes random games, `agreements.py` says what must hold of any game, and `engines.py`
is the only file that reaches inside Pennon. A new construct of the language joins as one more form
in `generator/`, and a new back end as one more line in `engines.py`.

For more games than the test suite tries, from the `tests` folder:

    python -m conformance --games 2000 --jobs 2
"""
