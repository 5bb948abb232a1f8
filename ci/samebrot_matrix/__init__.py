"""The build matrix: builds a project in each cell of ci/cells.toml, and compares the results."""
