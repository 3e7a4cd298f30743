"""HTTP routes. Each router that `routers.py` lists is served under /api/v1."""
