"""Users, credentials and consent."""
