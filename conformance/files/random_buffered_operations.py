# level: 2
"""A buffered file behaves as an in-memory one does, whatever its buffer's size and however little its raw stream takes."""
import io

state = 5


def below(limit):
    global state
    state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
    return (state >> 33) % limit


class Trickle(io.FileIO):
    def readinto(self, target):
        return super().readinto(target[:3])

    def write(self, source):
        return super().write(source[:2])


def read_into(stream, size):
    target = bytearray(size)
    return stream.readinto(target), target


for raw in (io.FileIO, Trickle):
    for size in (1, 4, 16, 4096):
        model = io.BytesIO()
        with io.BufferedRandom(raw("file", "w+"), size) as stream:
            for step in range(250):
                count = below(24)
                data = bytes(below(6) + 8 for _ in range(count))
                operation = [
                    lambda f: f.write(data),
                    lambda f: f.read(count),
                    lambda f: f.readline(count - 1),
                    lambda f: read_into(f, count),
                    lambda f: f.seek(count * 3),
                    lambda f: f.seek(-min(count, f.tell()), 1),
                    lambda f: f.seek(0, 2),
                    lambda f: f.flush(),
                ][below(8)]
                assert (operation(stream), stream.tell()) == (operation(model), model.tell()), step
        with open("file", "rb") as stream:
            print(raw.__name__, size, stream.read() == model.getvalue(), len(model.getvalue()))
