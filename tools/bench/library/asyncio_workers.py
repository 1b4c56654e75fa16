"""Runs a pool of workers over queues, a tree of tasks and an echo service on a socket pair: asyncio."""

import asyncio
import socket


async def work(jobs: "asyncio.Queue[int]", limit: asyncio.Semaphore, results: list[int]) -> None:
    while True:
        job = await jobs.get()
        async with limit:
            await asyncio.sleep(0)
            results.append(job * job % 1009)
        jobs.task_done()


async def run_pool(job_count: int) -> int:
    jobs: asyncio.Queue[int] = asyncio.Queue(maxsize=50)
    limit = asyncio.Semaphore(8)
    results: list[int] = []
    workers = [asyncio.create_task(work(jobs, limit, results)) for _ in range(20)]
    for job in range(job_count):
        await jobs.put(job)
    await jobs.join()
    for worker in workers:
        worker.cancel()
    await asyncio.gather(*workers, return_exceptions=True)
    return sum(results)


async def count_leaves(depth: int) -> int:
    if depth == 0:
        return await asyncio.wait_for(asyncio.sleep(0, 1), timeout=60)
    return sum(await asyncio.gather(*(count_leaves(depth - 1) for _ in range(5))))


async def echo(connection: socket.socket) -> None:
    reader, writer = await asyncio.open_connection(sock=connection)
    async for line in reader:
        writer.write(line.upper())
        await writer.drain()
    writer.close()


async def converse(line_count: int) -> int:
    ours, theirs = socket.socketpair()
    server = asyncio.create_task(echo(theirs))
    reader, writer = await asyncio.open_connection(sock=ours)
    received = 0
    for number in range(line_count):
        writer.write(b"message %d\n" % number)
        received += len(await reader.readline())
    writer.close()
    await server
    return received


async def run_all() -> list[int]:
    return [await run_pool(20000), await count_leaves(5), await count_leaves(5), await converse(3000)]


def main() -> None:
    print(asyncio.run(run_all()))


if __name__ == "__main__":
    main()
