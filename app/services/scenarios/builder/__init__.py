"""The lesson builder: converts between form choices and scenario YAML."""
