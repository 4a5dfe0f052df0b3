"""The format of a recorded battle, replay, and what-ifs."""
