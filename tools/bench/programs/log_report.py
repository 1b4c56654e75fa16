"""Formats, splits and summarises web server logs: string methods, f-strings and dicts."""

PAGES = ["/", "/search", "/cart/add", "/cart/pay", "/help/returns", "/static/logo.png", "/account"]


def write_log(count: int) -> tuple[str, int]:
    lines, seed, sent = [], 11, 0
    for second in range(count):
        seed = seed * 48271 % 2147483647
        clock = f"{second // 3600 % 24:02}:{second // 60 % 60:02}:{second % 60:02}"
        request = f"{'get' if seed % 5 else 'post'} {PAGES[seed % 7]}?user={seed % 997}&lang=en"
        lines.append(f'10.0.{seed % 19}.{seed % 251} [{clock}] "{request}" {200 if seed % 23 else 404} {seed % 9000}')
        sent += seed % 9000
    return "\n".join(lines), sent


def main() -> None:
    log, sent = write_log(160000)
    traffic: dict[str, int] = {}
    visitors: dict[int, set[str]] = {}
    errors = 0
    for line in log.splitlines():
        head, request, tail = line.split('"')
        method, _, target = request.partition(" ")
        page, _, query = target.partition("?")
        parameters = dict(pair.split("=") for pair in query.split("&"))
        status, size = tail.strip().split()
        section = method.upper() + " " + (page.lstrip("/").split("/")[0] or "home")
        traffic[section] = traffic.get(section, 0) + int(size)
        hour = int(head[head.find("[") + 1 :][:2])
        visitors.setdefault(hour, set()).add(parameters["user"])
        errors += status.startswith("4") and not page.endswith(".png")
    assert sum(traffic.values()) == sent
    print(max(traffic, key=lambda section: traffic[section]), errors, sum(map(len, visitors.values())))


if __name__ == "__main__":
    main()
