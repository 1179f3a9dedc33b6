"""Changes to another package's private parts, which can be undone."""

import importlib
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from functools import reduce
from types import CodeType, FunctionType
from typing import Any, Self


def require(package: str, hooks: Iterable[str], tested: str) -> None:
    """Refuses a version that lacks one of the hooks, each written "module:attribute.attribute"."""
    version = importlib.import_module(package).__version__

    def exists(hook: str) -> bool:
        module, _, path = hook.partition(":")
        try:
            reduce(getattr, path.split("."), importlib.import_module(module))
        except (ImportError, AttributeError):
            return False
        return True

    if missing := [hook.replace(":", ".") for hook in hooks if not exists(hook)]:
        raise RuntimeError(
            f"devmath does not support {package} {version}, which lacks {', '.join(missing)}. Try {tested}."
        )


def _forwarding_code(has_closure: bool) -> CodeType:
    """A function only takes code with as many free variables as its own."""

    def plain(*arguments: Any, _forward_to: Any, **keywords: Any) -> Any:
        return _forward_to(*arguments, **keywords)

    def closure(*arguments: Any, _forward_to: Any, **keywords: Any) -> Any:
        _ = has_closure
        return _forward_to(*arguments, **keywords)

    return (closure if has_closure else plain).__code__


class Patches(ExitStack):
    def set(self, owner: Any, name: str, value: Any) -> None:
        self.callback(setattr, owner, name, getattr(owner, name))
        setattr(owner, name, value)

    def redirect(self, function: FunctionType, target: Callable[..., Any]) -> None:
        """Changes the function itself, which also reaches the modules that have imported it by name."""
        self.set(function, "__code__", _forwarding_code(bool(function.__closure__)))
        self.set(function, "__kwdefaults__", {"_forward_to": target})


class Installation:
    """What `install` returns. As a context manager, it uninstalls at the end, unless it found the work already done."""

    def __init__(self, undo: Callable[[], None]) -> None:
        self.uninstall = undo

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.uninstall()


class Installer:
    def __init__(self, apply: Callable[[Patches], None]) -> None:
        self.apply = apply
        self.active: ExitStack | None = None

    def install(self) -> Installation:
        if self.active:
            return Installation(lambda: None)
        with Patches() as patches:  # a failure half way undoes the first half
            self.apply(patches)
            self.active = patches.pop_all()
        return Installation(self.uninstall)

    def uninstall(self) -> None:
        if self.active:
            self.active.close()
            self.active = None
