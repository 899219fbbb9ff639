"""The few settings of a clone that change how it must be read."""

import os

from groundplan.repository.process import GitCommand

_KEYS = r"^(remote\.origin\.url|remote\..*\.promisor|extensions\.partialclone|filter\..*)$"


class Settings:
    """Git reads them while the caller does something else."""

    def __init__(self, command: GitCommand) -> None:
        self._running = command.start("config", "--show-scope", "-z", "--get-regexp", _KEYS)
        self._entries: list[tuple[str, str, str]] = []  # Scope, key and value.

    def wait(self) -> None:
        # Whatever makes this fail makes other commands fail too, with a better message.
        fields = os.fsdecode(self._running.output(accept=(0, 1, 128))).split("\0")[:-1]
        for scope, entry in zip(fields[::2], fields[1::2], strict=True):
            key, _, value = entry.partition("\n")
            self._entries.append((scope, key, value))

    @property
    def origin(self) -> str:
        return next((value for _, key, value in self._entries if key == "remote.origin.url"), "")

    @property
    def promisor(self) -> str | None:
        """The remote that a partial clone gets its missing objects from."""
        for _, key, value in self._entries:
            if key == "extensions.partialclone":
                return value
            if key.startswith("remote.") and key.endswith(".promisor") and value != "false":
                return key.removeprefix("remote.").removesuffix(".promisor")
        return None

    def without_filters(self) -> dict[str, str]:
        """Variables that turn off the content filters that the clone sets up, as they may be its code."""
        drivers = {
            key.rpartition(".")[0]
            for scope, key, _ in self._entries
            if key.startswith("filter.") and scope in ("local", "worktree")
        }
        keys = [f"{driver}.{part}" for driver in sorted(drivers) for part in ("clean", "process", "required")]
        variables = {}
        for number, key in enumerate(keys, start=int(os.environ.get("GIT_CONFIG_COUNT") or 0)):
            variables[f"GIT_CONFIG_KEY_{number}"] = key
            variables[f"GIT_CONFIG_VALUE_{number}"] = ""
            variables["GIT_CONFIG_COUNT"] = str(number + 1)
        return variables
