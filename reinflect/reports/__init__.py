"""Leaderboards: runs and published scores become standings, then tables, then files."""
