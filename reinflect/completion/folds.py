NETWORK_SETTINGS: dict[str, str] = {}
