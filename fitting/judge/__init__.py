"""Train the judge, which says of a line what kind of event it tells, how well, and how much that matters."""
