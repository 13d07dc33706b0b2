"""Runs, sweeps and submissions."""
