"""What front ends call. `pennon.interpreter` exports the public part."""
