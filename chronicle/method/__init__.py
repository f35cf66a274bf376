"""The models, as functions of records and arrays. fitting/README.md describes them."""
