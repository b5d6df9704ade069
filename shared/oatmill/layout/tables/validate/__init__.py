"""These checks tell a table from a chart, a list or columns of prose."""
