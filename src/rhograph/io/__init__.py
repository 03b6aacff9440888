"""Graphs, tables and data sets in files."""
