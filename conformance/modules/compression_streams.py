import sys

sys.path.append(sys.path[0] + "/../_support")
from preamble import show_ascii as show

import bz2
import lzma
import zlib

data = b"".join(b"line %d\n" % (number * number) for number in range(4000))
for compressor, decompressor in (
    (zlib.compressobj(), zlib._ZlibDecompressor()),
    (bz2.BZ2Compressor(1), bz2.BZ2Decompressor()),
    (lzma.LZMACompressor(preset=0), lzma.LZMADecompressor()),
):
    packed = compressor.compress(data[:100]) + compressor.compress(data[100:]) + compressor.flush() + b"tail"
    pieces = []
    while not decompressor.eof:
        fed = 700 if decompressor.needs_input else 0
        pieces.append(decompressor.decompress(packed[:fed], 1000))
        packed = packed[fed:]
    print(b"".join(pieces) == data, max(map(len, pieces)), decompressor.unused_data + packed)
    show(lambda: decompressor.decompress(b""), lambda: compressor.compress(b"a"), compressor.flush)
    show(lambda: type(decompressor)().decompress(b"not compressed at all"))

for window in (15, -15):
    compressor = zlib.compressobj(wbits=window, zdict=b"line ")
    packed = compressor.compress(data) + compressor.flush(zlib.Z_SYNC_FLUSH)
    packed += compressor.copy().flush()
    decompressor = zlib.decompressobj(window, zdict=b"line ")
    start = decompressor.decompress(packed + b"!", 10)
    print(start, bool(decompressor.unconsumed_tail), start + decompressor.flush() == data, decompressor.unused_data)

chain = [{"id": lzma.FILTER_DELTA, "dist": 2}, {"id": lzma.FILTER_LZMA2, "preset": 0, "lc": 1}]
show(
    lambda: (zlib.crc32(data, 5), zlib.adler32(data)), lambda: zlib.decompress(zlib.compress(data, 1, 31), 31) == data,
    lambda: zlib.decompress(zlib.compress(data)[:-9]), lambda: zlib.compress(b"", 10), lambda: zlib.decompressobj(1),
    lambda: bz2.BZ2Compressor(0), lambda: lzma.compress(b"", lzma.FORMAT_RAW), lambda: lzma.compress(b"", filters=[{}]),
    lambda: lzma.decompress(lzma.compress(data, lzma.FORMAT_RAW, filters=chain), lzma.FORMAT_RAW, filters=chain) == data,
    lambda: lzma.compress(b"", filters=[{"id": lzma.FILTER_X86, "odd": 1}]),
    lambda: lzma._decode_filter_properties(lzma.FILTER_LZMA1, lzma._encode_filter_properties({"id": lzma.FILTER_LZMA1})),
)
