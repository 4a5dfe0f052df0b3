"""What the page may ask of the engine. It runs in a Web Worker, in a folder of the user's files.

Each module lists its calls in `__all__`, and `../bridge_types.py` gives the page their types.
"""
