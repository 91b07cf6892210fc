"""Usage: dead_mount.py DIRECTORY... -- COMMAND, in a mount namespace of its own.

A FUSE mount whose server has gone fails every call, as a dead network mount does.
"""

import ctypes
import os
import sys

libc = ctypes.CDLL(None, use_errno=True)
end = sys.argv.index("--")
for directory in sys.argv[1:end]:
    server = os.open("/dev/fuse", os.O_RDWR)
    options = f"fd={server},rootmode=40000,user_id=0,group_id=0"
    if libc.mount(b"dead", os.fsencode(directory), b"fuse", 6, options.encode()) != 0:
        sys.exit(f"cannot mount {directory}: {os.strerror(ctypes.get_errno())}")
    os.close(server)
os.execvp(sys.argv[end + 1], sys.argv[end + 1 :])
