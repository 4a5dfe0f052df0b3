"""The native back end: whole simulated battles as WebAssembly.

It gives just what the Python back end gives, or it traps, and Python fights that battle instead.
So it may give up, or charge more work, wherever that is simpler. It must never charge less.
"""
