"""The only room that touches disks, locks, processes or signals."""
