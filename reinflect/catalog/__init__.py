"""Task definitions, their sources, downloads and splits."""
