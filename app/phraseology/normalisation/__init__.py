"""Converts spoken aviation phrases to their written form."""
