"""Audio decoding, voice activity detection, channel selection and transcoding."""
