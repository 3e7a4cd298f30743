"""Decodes clips of speech into verified words and utterances."""
