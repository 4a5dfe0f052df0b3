"""Translators of the lowered program. They decide nothing."""
