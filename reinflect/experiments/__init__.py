"""Runs, sweeps, submissions and leaderboards."""
