"""Answering calls on a Linux desktop's session bus (D-Bus)."""

import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any
from xml.etree import ElementTree

from desktop_miner.errors import MinerError

if TYPE_CHECKING:
    from jeepney import Message

_ERROR = "org.freedesktop.DBus.Error."
_DO_NOT_QUEUE, _PRIMARY_OWNER = 4, 1


@dataclass(frozen=True)
class Method:
    interface: str
    name: str
    takes: tuple[str, ...]
    """The D-Bus type of each argument."""
    gives: str
    """The D-Bus type of the result, or "" for none."""
    answer: Callable[..., object]


def serve(name: str, methods: Sequence[Method], idle_seconds: float, failed: Callable[[Exception], object]) -> None:
    """Own `name`, and answer until no call has come for `idle_seconds` or the session ends.

    Returns at once if another process has the name. `failed` hears of unexpected errors.
    """
    if sys.platform != "linux" or not os.environ.get("DBUS_SESSION_BUS_ADDRESS"):
        raise MinerError("There is no session bus. The search provider is for Linux desktops, which start it.")
    from jeepney import MatchRule, message_bus
    from jeepney.io.blocking import open_dbus_connection

    introspect = Method("org.freedesktop.DBus.Introspectable", "Introspect", (), "s", lambda: _described(methods))
    with (
        open_dbus_connection(auth_timeout=20) as bus,
        # The filter also keeps a call that arrives before the answer to RequestName.
        bus.filter(MatchRule(type="method_call"), bufsize=None) as calls,
        suppress(TimeoutError, ConnectionError),
    ):
        if bus.send_and_get_reply(message_bus.RequestName(name, _DO_NOT_QUEUE)).body != (_PRIMARY_OWNER,):
            return
        while True:
            bus.send(_reply(bus.recv_until_filtered(calls, timeout=idle_seconds), (*methods, introspect), failed))


def _reply(call: "Message", methods: Sequence[Method], failed: Callable[[Exception], object]) -> Any:
    from jeepney import HeaderFields, new_error, new_method_return

    fields = call.header.fields
    named = (method for method in methods if method.name == fields[HeaderFields.member])
    method = next((one for one in named if fields.get(HeaderFields.interface) in (None, one.interface)), None)
    if method is None:
        return new_error(call, _ERROR + "UnknownMethod", "s", ("There is no such method.",))
    if fields.get(HeaderFields.signature, "") != "".join(method.takes):
        return new_error(call, _ERROR + "InvalidArgs", "s", (f"It takes ({''.join(method.takes)}).",))
    try:
        result = method.answer(*call.body)
    except Exception as error:
        if not isinstance(error, MinerError):
            failed(error)
        # A desktop writes the message to its journal, so it names no file and no query.
        return new_error(call, _ERROR + "Failed", "s", (f"{method.name} failed ({type(error).__name__}).",))
    return new_method_return(call, method.gives, (result,)) if method.gives else new_method_return(call)


def _described(methods: Sequence[Method]) -> str:
    node = ElementTree.Element("node")
    for interface in dict.fromkeys(method.interface for method in methods):
        parent = ElementTree.SubElement(node, "interface", name=interface)
        for method in (one for one in methods if one.interface == interface):
            element = ElementTree.SubElement(parent, "method", name=method.name)
            for taken in method.takes:
                ElementTree.SubElement(element, "arg", type=taken, direction="in")
            if method.gives:
                ElementTree.SubElement(element, "arg", type=method.gives, direction="out")
    return ElementTree.tostring(node, "unicode")
