"""The current user, access control, the audit log, edits and versioned documents."""
