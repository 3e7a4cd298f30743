"""User-actionable exceptions. Each message states the location, the problem and the remedy."""


class CrosscheckError(Exception):
    code = "error"


class InvalidInputError(CrosscheckError):
    code = "bad_input"


class LimitExceededError(InvalidInputError):
    code = "limit_exceeded"


class AuthenticationError(CrosscheckError):
    code = "not_signed_in"


class PermissionDeniedError(CrosscheckError):
    code = "not_allowed"


class NotFoundError(CrosscheckError):
    """Also raised for a resource that belongs to another user, so that its existence is not disclosed."""

    code = "not_found"


class ConflictError(CrosscheckError):
    code = "conflict"


class RateLimitError(CrosscheckError):
    code = "too_many_attempts"


class UnavailableError(CrosscheckError):
    """A dependency, such as a model, the disk or the database, is temporarily unavailable."""

    code = "unavailable"
