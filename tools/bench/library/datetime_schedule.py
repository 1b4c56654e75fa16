"""Expands recurring meetings across time zones, and writes and parses their times: datetime and calendar."""

import calendar
import zlib
from collections import Counter
from datetime import date, datetime, time, timedelta, timezone

ZONES = [timezone(timedelta(minutes=minutes)) for minutes in (-480, -300, 0, 60, 330, 540)]


def last_weekday(year: int, month: int) -> date:
    day = date(year, month, calendar.monthrange(year, month)[1])
    while day.weekday() >= 5:
        day -= timedelta(days=1)
    return day


def main() -> None:
    checksum = 0
    by_week: Counter[int] = Counter()
    meetings = []
    for series in range(180):
        start = datetime.combine(last_weekday(2020, 1 + series % 12), time(8 + series % 9, 30), ZONES[series % 6])
        for repeat in range(200):
            meeting = start + timedelta(weeks=repeat, minutes=series)
            local = meeting.astimezone(ZONES[repeat % 6])
            stored = local.isoformat()
            assert datetime.fromisoformat(stored) == meeting == datetime.fromtimestamp(local.timestamp(), timezone.utc)
            shown = local.strftime("%a %d %b %Y %H:%M %z")
            if repeat % 4 == 0:
                assert datetime.strptime(shown, "%a %d %b %Y %H:%M %z") == meeting
            by_week[local.isocalendar()[1]] += (local.replace(hour=23) - local).seconds // 3600
            checksum = zlib.crc32((stored + shown).encode(), checksum)
            meetings.append(local)
    meetings.sort()
    print(checksum, meetings[0], meetings[-1] - meetings[0], by_week.most_common(2))


if __name__ == "__main__":
    main()
