"""Every failure that a user can cause or cure. Each message names the cause and the remedy."""


class ChronicleError(Exception):
    """The root of Chronicle's errors. The CLI prints these without a traceback."""


class WorkspaceError(ChronicleError):
    """The workspace is missing, misconfigured or not in a state that allows the request."""


class DamagedError(WorkspaceError):
    """A file of the workspace's state is missing, or is not what was written."""


class InputError(ChronicleError):
    """A news file or a reference chronicle cannot be read."""


class ReaderError(WorkspaceError):
    """The reader's files cannot be had, or are damaged."""


class CheckFailedError(ChronicleError):
    """A data check stopped a publication."""


class TransientError(ChronicleError):
    """A server did not answer, or another run got there first. Trying again may succeed."""
