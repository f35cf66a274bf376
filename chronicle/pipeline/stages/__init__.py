"""One module for each stage of the pipeline: load what is pending, call a model, save the result."""
