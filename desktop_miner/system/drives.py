"""Which drive a path is on, and whether that drive is still there."""

import os
from collections.abc import Iterable

from desktop_miner.system import files

_NETWORK_FILE_SYSTEMS = (
    *("nfs", "cifs", "smb", "afp", "webdav", "davfs", "afs", "ceph", "glusterfs", "lustre", "vboxsf"),
    *("sshfs", "rclone", "gvfsd", "curlftpfs", "s3fs"),
)


def is_network_share(path: str) -> bool:
    """Whether another machine holds this resolved path, which need not exist yet."""
    import psutil

    if path.startswith("\\\\"):
        return not path.startswith("\\\\?\\") or path[4:8].upper() == "UNC\\"
    above = [mount for mount in psutil.disk_partitions(all=True) if files.is_inside(path, mount.mountpoint)]
    # Of two mounts at one point, the later hides the earlier.
    mount = max(reversed(above), key=lambda mount: len(mount.mountpoint), default=None)
    return mount is not None and (
        mount.fstype.lower().removeprefix("fuse.").startswith(_NETWORK_FILE_SYSTEMS)
        or "remote" in mount.opts.split(",")
    )


def is_mounted(point: str) -> bool:
    # ismount() is quick, but misses a bind mount within one file system.
    return os.path.ismount(point) or point in files.mounts()


def points_above(folders: Iterable[str]) -> set[str]:
    """The mount points that hold these folders now, without the system's root."""
    folders = set(folders)
    points = (point for point in files.mounts() if point != os.path.dirname(point))
    return {point for point in points if any(files.is_inside(folder, point) for folder in folders)}


def is_bare(point: str) -> bool:
    """Whether a mount point is empty or missing, as its drive leaves it."""
    try:
        with os.scandir(point) as entries:
            return not any(entries)
    except OSError:
        return True
