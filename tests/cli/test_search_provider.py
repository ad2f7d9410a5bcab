"""KRunner's and GNOME Shell's calls, on a private session bus that starts the provider as a desktop's would."""

import configparser
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import psutil
import pytest

from desktop_miner.library import Library
from desktop_miner.system import integration

if sys.platform != "linux" or not shutil.which("dbus-daemon"):
    pytest.skip("needs dbus-daemon", allow_module_level=True)

from jeepney import DBusAddress, DBusErrorResponse, message_bus, new_method_call
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

KRUNNER, GNOME = "org.kde.krunner1", "org.gnome.Shell.SearchProvider2"
FILES = {
    "boiler.txt": "The boiler was serviced in March.",
    "garage.txt": "The car was serviced in May.",
    "wifi.txt": "For the router, password: Tr0ub4dor-3x and card 4111 1111 1111 1111",
    "<b>trap\udcff.txt": "A <a href='x'>weasel</a> &amp; a stoat, from M&S",
    "tidy.sh": "#!/bin/sh\necho marmalade\n",
}
BUS = """<busconfig><type>session</type><listen>unix:dir={folder}</listen><servicedir>{services}</servicedir>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>"""


class Desktop:
    def __init__(self, account, bus):
        self.account, self.bus = account, bus
        gnome = settings(account / "gnome-shell/search-providers/desktop-miner.ini", "Shell Search Provider")
        kde = settings(account / "krunner/dbusplugins/desktop-miner.desktop", "Desktop Entry")
        self.places = {
            GNOME: (gnome["ObjectPath"], gnome["BusName"]),
            KRUNNER: (kde["X-Plasma-DBusRunner-Path"], kde["X-Plasma-DBusRunner-Service"]),
        }

    def call(self, interface, method, signature=None, *arguments):
        address = DBusAddress(*self.places.get(interface, self.places[GNOME]), interface)
        reply = unwrap_msg(
            self.bus.send_and_get_reply(new_method_call(address, method, signature, arguments), timeout=90)
        )
        return reply[0] if reply else None

    def gnome_results(self, *terms):
        metas = self.call(GNOME, "GetResultMetas", "as", self.call(GNOME, "GetInitialResultSet", "as", list(terms)))
        return [{key: value for key, (_type, value) in meta.items()} for meta in metas]

    def wait_for_opened(self, path):
        deadline, noted = time.monotonic() + 30, self.account / "opened"
        while not (noted.exists() and noted.read_text().splitlines()[-1:] == [str(path)]):
            assert time.monotonic() < deadline
            time.sleep(0.05)


def settings(path, section):
    parser = configparser.ConfigParser(interpolation=None)
    parser.read(path)
    return parser[section]


@pytest.fixture(scope="module")
def desktop(tmp_path_factory):
    account = tmp_path_factory.mktemp("bus")
    home = account / "it's a \\ $home"
    (account / "Papers").mkdir()
    for name, text in FILES.items():
        (account / "Papers" / name).write_text(text)
    with Library(home) as library:
        library.index(account / "Papers")
    (account / "xdg-open").write_text(f'#!/bin/sh\necho "$1" >> "{account}/opened"\n')
    (account / "xdg-open").chmod(0o755)
    (account / "bus.conf").write_text(BUS.format(folder=account, services=account / "dbus-1/services"))
    with pytest.MonkeyPatch.context() as patch:
        for name in ("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"):
            patch.setenv(name, str(account))
        patch.setenv("DESKTOP_MINER_HOME", str(home))
        integration.install()
        patch.delenv("DESKTOP_MINER_HOME")
        patch.setenv("PATH", str(account), prepend=os.pathsep)
        command = ["dbus-daemon", f"--config-file={account / 'bus.conf'}", "--print-address"]
        daemon = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    with daemon:
        try:
            with open_dbus_connection(daemon.stdout.readline().strip(), auth_timeout=30) as bus:
                desktop = Desktop(account, bus)
                desktop.call(KRUNNER, "Actions")
                owner = message_bus.GetConnectionUnixProcessID(desktop.places[GNOME][1])
                provider = psutil.Process(bus.send_and_get_reply(owner).body[0])
                assert not any("PySide6" in part.path for part in provider.memory_maps())
                yield desktop
        finally:
            daemon.terminate()


def test_krunner_lists_and_opens(desktop):
    ((result, text, icon, _type, relevance, properties),) = desktop.call(KRUNNER, "Match", "s", "boiler servi")
    assert (text, icon) == ("boiler.txt", "x-office-document") and 0 < relevance < 1
    assert FILES["boiler.txt"] in properties["subtext"][1]
    desktop.call(KRUNNER, "Run", "ss", result, "")
    desktop.wait_for_opened(desktop.account / "Papers/boiler.txt")
    desktop.call(KRUNNER, "Run", "ss", result, desktop.call(KRUNNER, "Actions")[0][0])
    desktop.wait_for_opened(desktop.account / "Papers")


def test_gnome_narrows_and_opens(desktop):
    both = desktop.call(GNOME, "GetInitialResultSet", "as", ["serviced"])
    (one,) = desktop.call(GNOME, "GetSubsearchResultSet", "asas", both, ["serviced", "car"])
    assert len(both) == len(desktop.call(GNOME, "GetResultMetas", "as", both)) == 2
    desktop.call(GNOME, "ActivateResult", "sasu", one, ["serviced", "car"], 0)
    desktop.wait_for_opened(desktop.account / "Papers/garage.txt")


def test_a_script_is_shown_and_not_run(desktop):
    (result,) = desktop.gnome_results("marmalade")
    desktop.call(GNOME, "ActivateResult", "sasu", result["id"], [], 0)
    desktop.wait_for_opened(desktop.account / "Papers")


def test_secrets_are_masked(desktop):
    for answer in (desktop.gnome_results("router"), desktop.call(KRUNNER, "Match", "s", "router")):
        assert "wifi.txt" in str(answer) and "password" in str(answer)
        assert "Tr0ub4dor" not in str(answer) and "4111 1111" not in str(answer)


def test_no_text_is_markup(desktop):
    (result,) = desktop.gnome_results("weasel")
    assert result["name"] == "‹b›trap\ufffd.txt"
    assert result["description"].endswith("A ‹a href='x'›weasel‹/a› ＆amp; a stoat, from M&S")
    (match,) = desktop.call(KRUNNER, "Match", "s", "weasel")
    assert (match[1], match[5]["subtext"][1]) == (result["name"], result["description"])


@pytest.mark.parametrize("query", ["", "bo", "firefox", "boilre", "boiler stoat", "size:>big", "word " * 5000], ids=len)
def test_what_is_not_a_search_for_a_document_gives_nothing(desktop, query):
    assert desktop.call(KRUNNER, "Match", "s", query) == []


def test_wrong_calls_are_refused_and_the_provider_goes_on(desktop):
    path = str(desktop.account / "Papers/boiler.txt")
    for error, call in {
        "Failed": ("Run", "ss", path, ""),
        "InvalidArgs": ("Match", "i", 1),
        "Unknown": ("Nap",),
    }.items():
        with pytest.raises(DBusErrorResponse, match=error):
            desktop.call(KRUNNER, *call)
    assert desktop.gnome_results("boiler")


@pytest.mark.parametrize(("interface", "file"), [(KRUNNER, "*org.kde.krunner1.xml"), (GNOME, "*SearchProvider2.xml")])
def test_the_methods_are_those_that_the_desktop_defines(desktop, interface, file):
    folders = os.environ.get("XDG_DATA_DIRS", "/usr/share").split(os.pathsep)
    definitions = [path for folder in folders for path in Path(folder, "dbus-1/interfaces").glob(file)]
    if not definitions:
        pytest.skip(f"needs the desktop that defines {interface}")

    def methods(xml):
        found = ElementTree.fromstring(xml).findall(f"interface[@name='{interface}']/method")
        # KDE writes the result of Config as {sv}, which D-Bus allows only as a{sv}.
        return {
            one.get("name"): [(arg.get("direction"), arg.get("type").replace("a{", "{")) for arg in one.iter("arg")]
            for one in found
        }

    ours, theirs = (
        methods(desktop.call("org.freedesktop.DBus.Introspectable", "Introspect")),
        methods(definitions[0].read_text()),
    )
    # Plasma 6 added this one, and does without it.
    theirs.pop("SetActivationToken", None)
    assert ours == theirs != {}
