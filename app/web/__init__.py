"""Middleware that runs before every route and page, and the sign-in pages."""
