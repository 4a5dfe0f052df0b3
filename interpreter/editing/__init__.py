"""What an editor can do with files that are unsaved and half typed. It knows no protocol."""
