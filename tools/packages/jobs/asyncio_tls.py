"""An asyncio server and client talk over TLS on loopback, with a certificate that `openssl` makes here."""

import asyncio
import ssl
import subprocess

MAKE_CERTIFICATE = (
    "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -keyout key.pem -out cert.pem "
    "-subj /CN=localhost -addext subjectAltName=DNS:localhost"
)


async def shout(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    async for line in reader:
        writer.write(line.upper())
        await writer.drain()
    writer.close()


async def talk() -> None:
    serving = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    serving.load_cert_chain("cert.pem", "key.pem")
    trusting = ssl.create_default_context(cafile="cert.pem")
    async with await asyncio.start_server(shout, "127.0.0.1", 0, ssl=serving) as server:
        address = server.sockets[0].getsockname()
        reader, writer = await asyncio.open_connection(*address, ssl=trusting, server_hostname="localhost")
        print(writer.get_extra_info("ssl_object").version(), writer.get_extra_info("peercert")["subject"])
        for line in (b"hello\n", b"long " * 10000 + b"\n"):
            writer.write(line)
            print(await reader.readline() == line.upper())
        writer.close()
        await writer.wait_closed()
        try:
            await asyncio.open_connection(*address, ssl=trusting, server_hostname="another.example")
        except ssl.SSLCertVerificationError as error:
            print(error.verify_message)


def main() -> None:
    subprocess.run(MAKE_CERTIFICATE.split(), capture_output=True, check=True)
    asyncio.run(talk())


if __name__ == "__main__":
    main()
