"""Turn the labels into the weights that ship in `chronicle/fitted/`. fitting/README.md has the method."""
