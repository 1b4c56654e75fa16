"""ssl: contexts, handshakes in memory, blocking sockets, and an asyncio server and client on loopback."""
import asyncio, os, socket, ssl, sys, threading

PEM = sys.path[0] + "/../_support/tls/localhost.pem"


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except ssl.SSLError as error:
            print(type(error).__name__, str(error).split(" (_ssl")[0], getattr(error, "reason", None))
        except Exception as error:
            print(type(error).__name__, error)


def contexts():
    client, server = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    client.load_verify_locations(PEM)
    server.load_cert_chain(PEM)
    return client, server


def shake(client, server, hostname="localhost", **options):
    up, down = ssl.MemoryBIO(), ssl.MemoryBIO()
    ends = client.wrap_bio(down, up, server_hostname=hostname, **options), server.wrap_bio(up, down, server_side=True)
    for end in ends * 4:
        try:
            end.do_handshake()
        except ssl.SSLWantReadError:
            pass
    return *ends, down


client, server = contexts()
print(client.verify_mode, client.check_hostname, client.minimum_version, server.verify_mode, client.cert_store_stats())
show(
    lambda: setattr(client, "verify_mode", ssl.CERT_NONE),
    lambda: setattr(client, "maximum_version", 42),
    lambda: setattr(client, "num_tickets", 1),
    lambda: client.set_ciphers("nonsense"),
    lambda: client.load_cert_chain("missing.pem"),
    lambda: client.load_verify_locations(cadata="nonsense"),
    lambda: client.load_verify_locations(__file__),
    lambda: ssl.SSLContext(99),
    lambda: ssl.Purpose.SERVER_AUTH,
    lambda: shake(client, server, ".example"),
    lambda: shake(client, server, "elsewhere.example"),
    lambda: shake(client, server, "127.0.0.2"),
    lambda: shake(ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT), server),
    lambda: shake(client, client),
)

client.set_alpn_protocols(["h2", "echo"])
server.set_alpn_protocols(["echo"])
server.sni_callback = lambda end, name, context: print("asked for", name, context is server)
near, far, down = shake(client, server)
print(near.version(), near.cipher() == far.cipher(), near.selected_alpn_protocol(), near.getpeercert(), far.getpeercert())
print(near.get_verified_chain() == [near.getpeercert(True)], near.get_channel_binding() == far.get_channel_binding())
show(near.read, lambda: far.write(b"hello"), lambda: near.read(2), near.pending, lambda: near.read(9, bytearray(9)))
print(shake(client, server, "127.0.0.1", session=near.session)[0].session_reused)
down.write_eof()
show(near.read, lambda: down.write(b"late"))
server.sni_callback = lambda *_: ssl.ALERT_DESCRIPTION_ACCESS_DENIED
show(lambda: shake(client, server))

client, server = contexts()
client.maximum_version = ssl.TLSVersion.TLSv1_2
client.keylog_filename = "keys.log"
server.verify_mode = ssl.CERT_REQUIRED
server.load_verify_locations(cadata=client.get_ca_certs(True)[0])
show(lambda: shake(client, server))
client.load_cert_chain(PEM)
near, far, _ = shake(client, server)
with open("keys.log") as log:
    print(near.version(), far.getpeercert()["subject"], {line.split()[0] for line in log} == {"#", "CLIENT_RANDOM"})

client, server = contexts()
left, right = socket.socketpair()
payload = os.urandom(1 << 19)


def serve():
    with server.wrap_socket(right, server_side=True) as end, end.makefile("rb") as incoming:
        end.sendall(incoming.read(len(payload))[::-1])
        end.unwrap().close()


worker = threading.Thread(target=serve)
worker.start()
with client.wrap_socket(left, server_hostname="localhost") as end, end.makefile("rb") as incoming:
    end.settimeout(0.01)
    show(lambda: end.recv(1))
    end.settimeout(None)
    end.sendall(payload)
    print(incoming.read() == payload[::-1])
    end.unwrap()
worker.join()


async def shout(reader, writer):
    async for line in reader:
        writer.write(line.upper())
        await writer.drain()
    writer.close()


async def talk():
    async with await asyncio.start_server(shout, "127.0.0.1", 0, ssl=server) as listener:
        reader, writer = await asyncio.open_connection(*listener.sockets[0].getsockname(), ssl=client)
        for line in b"hello\n", b"x" * 40000 + b"\n":
            writer.write(line)
            print((await reader.readline())[-6:])
        print(writer.get_extra_info("peercert")["subjectAltName"])
        writer.close()
        await writer.wait_closed()


asyncio.run(talk())
