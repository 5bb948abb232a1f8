"""The build matrix: builds and runs each cell of ci/cells.toml, and compares their pixels."""
