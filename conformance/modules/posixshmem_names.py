import os
from _posixshmem import shm_open, shm_unlink

name = f"/conformance-{os.getpid()}"
writer = shm_open(name, os.O_CREAT | os.O_EXCL | os.O_RDWR, mode=0o600)
reader = shm_open(name, os.O_RDONLY)
shm_unlink(name)
os.write(writer, b"shared")
print(os.read(reader, 10), os.get_inheritable(reader))
for path in name, "a\0b", b"bytes":
    for action in lambda: shm_open(path, os.O_RDONLY), lambda: shm_unlink(path):
        try:
            action()
        except Exception as error:
            print(type(error).__name__, str(error).replace(name, "NAME"))
