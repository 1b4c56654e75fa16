"""Logs a busy service through a tree of loggers, with formatters, a filter and tracebacks: logging."""

import io
import logging
import zlib


class WithoutHealthChecks(logging.Filter):
    def filter(self, record: logging.LogRecord) -> bool:
        return getattr(record, "route", "") != "/health"


def add_stream(logger: logging.Logger, level: int, formatter: logging.Formatter) -> io.StringIO:
    stream = io.StringIO()
    handler = logging.StreamHandler(stream)
    handler.setLevel(level)
    handler.setFormatter(formatter)
    handler.addFilter(WithoutHealthChecks())
    logger.addHandler(handler)
    return stream


def main() -> None:
    service = logging.getLogger("service")
    service.handlers.clear()
    service.setLevel(logging.INFO)
    everything = add_stream(
        service, logging.INFO, logging.Formatter("%(levelname)-8s %(name)s %(funcName)s: %(message)s")
    )
    problems = add_stream(service, logging.WARNING, logging.Formatter("{asctime} {levelname} {message}", style="{"))
    database = logging.getLogger("service.storage.database")
    routes = [logging.LoggerAdapter(service.getChild("web"), {"route": route}) for route in ("/", "/cart", "/health")]
    for request in range(22000):
        web = routes[request % 3]
        web.info("request %d from %s took %.1f ms", request, f"10.0.0.{request % 250}", request % 97 / 3)
        database.debug("query %r", ("select", request))
        if request % 4 == 0:
            database.warning("slow query: %(rows)d rows in %(table)s", {"rows": request, "table": "orders"})
        if request % 100 == 0:
            try:
                int(f"#{request}")
            except ValueError:
                web.exception("bad request")
    entries = [line for line in everything.getvalue().splitlines() if " service." in line]
    print(len(entries), zlib.crc32("".join(entries).encode()), problems.getvalue().count("WARNING"))


if __name__ == "__main__":
    main()
