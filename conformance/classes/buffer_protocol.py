# level: 0
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


class Exporter:
    def __init__(self):
        self.data = bytearray(b"abc")

    def __buffer__(self, flags):
        print("export", flags)
        return memoryview(self.data)

    def __release_buffer__(self, view):
        print("release", bytes(view))


class Extended(bytearray):
    def __buffer__(self, flags):
        return super().__buffer__(flags)


exporter = Exporter()
with memoryview(exporter) as view:
    view[0] = ord("x")
    attempt(lambda: exporter.data.append(0))
print(b"".join([exporter]), exporter.data)
extended = Extended(b"xy")
print(bytes(memoryview(extended)))
extended.append(0)
view = extended.__buffer__(0)
attempt(lambda: bytearray().__release_buffer__(view))
attempt(lambda: extended.__release_buffer__(1))
extended.__release_buffer__(view)
attempt(lambda: view[0])
attempt(lambda: b"ab".__buffer__(1))
attempt(lambda: memoryview(type("Wrong", (), {"__buffer__": lambda self, flags: b""})()))


class Watched(bytearray):
    def __release_buffer__(self, view):
        print("release", view.tobytes())
        self.last = view
        super().__release_buffer__(view)


class WatchedExporter(Watched):
    def __buffer__(self, flags):
        return super().__buffer__(flags)


for watched in Watched(b"ab"), WatchedExporter(b"cd"):
    with memoryview(watched):
        attempt(watched.clear)
    watched.clear()
    attempt(watched.last.tobytes)
