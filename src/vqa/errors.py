"""Every expected failure. A message is one line that names the file or value, and the cause."""


class VqaError(Exception):
    """Base of every failure that is not a bug."""


class VideoError(VqaError):
    """A video cannot be read."""


class InputError(VqaError, ValueError):
    """An argument makes no sense: a time past the end, an empty question, an unknown name."""


class LabelsError(VqaError):
    """A labels or predictions file cannot be read."""


class ModelError(VqaError):
    """A model or adapter cannot be fetched, loaded or reached."""


class OutputError(VqaError):
    """A result cannot be written."""


class Cancelled(VqaError):
    """Raised by a progress listener to stop the work. What was encoded so far is kept."""


class VqaWarning(UserWarning):
    """The work went on, but the user should know something."""


class DamagedVideoWarning(VqaWarning):
    """Part of a video could not be decoded."""


def first_line(error: Exception) -> str:
    """Return as much of another library's error as fits into a message of ours."""
    return (str(error).strip() or type(error).__name__).splitlines()[0][:160]
