# level: 2
"""Sockets between two ends in this process, and waiting for them."""
import os
import select
import socket


def show(*sources):
    for source in sources:
        try:
            outcome = repr(eval(source))
        except Exception as error:
            outcome = f"{type(error).__name__}: {error}"
        print(source, "->", outcome)


with socket.create_server(("127.0.0.1", 0)) as server, socket.create_connection(server.getsockname(), 30) as client:
    peer, address = server.accept()
    poller, epoller = select.poll(), select.epoll()
    poller.register(peer, select.POLLIN)
    epoller.register(peer, select.EPOLLIN)
    show("address == client.getsockname()", "client.gettimeout(), peer.gettimeout()", "select.select([peer], [], [], 0)", "poller.poll(0)",
         "client.sendall(b'hello')", "select.select([peer], [], [])[0] == [peer]", "poller.poll()[0][1]", "epoller.poll()[0][1]",
         "peer.recv(2, socket.MSG_PEEK)", "peer.recv_into(bytearray(9))", "peer.settimeout(0.01)", "peer.recv(1)",
         "peer.setblocking(False)", "peer.recv(1)", "peer.settimeout(-1)", "peer.close()", "client.recv(1)", "peer.send(b'')",
         "server.bind(('127.0.0.1', 70000))", "server.bind('text')", "poller.unregister(999)", "epoller.close()", "epoller.poll()",
         "select.select([1.5], [], [])")

left, right = socket.socketpair(type=socket.SOCK_DGRAM)
with left, right:
    reading, writing = os.pipe()
    socket.send_fds(left, [b"a", b"b"], [writing])
    data, [received], _, _ = socket.recv_fds(right, 9, 1)
    show("data", "os.write(received, b'through')", "os.read(reading, 9)", "left.bind('name')", "left.getsockname()",
         "left.send(b'x')", "right.recvfrom(9)", "socket.socket(fileno=left.detach()).close()")
show("socket.inet_aton('127.0.0.1')", "socket.inet_ntop(socket.AF_INET6, bytes(15) + b'\\1')", "socket.inet_pton(socket.AF_INET, 'x')",
     "socket.htons(1)", "socket.getaddrinfo('127.0.0.1', 80, type=socket.SOCK_STREAM, flags=socket.AI_NUMERICHOST)",
     "socket.getaddrinfo('x', 80, flags=socket.AI_NUMERICHOST)")
