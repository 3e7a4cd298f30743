"""Routes for signing in, accounts and users."""
