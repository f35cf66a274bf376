"""Fit the weights that ship in `chronicle/method/fitted/`. fitting/README.md has the method."""
