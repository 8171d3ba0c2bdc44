"""One folder for each notebook, named as it is. Only that notebook imports it."""
