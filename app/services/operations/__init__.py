"""Start-up, upgrades, backups, diagnostics and the demo."""
