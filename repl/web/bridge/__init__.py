"""What the page may ask of the engine. It runs in a Web Worker, in a folder of the user's files.

Each module lists its calls in `__all__`, and gives types to all that they take and answer.
"""
