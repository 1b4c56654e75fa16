"""Picks apart a server's log and lexes expressions: re, with match, search, findall, split and sub."""

import random
import re
from collections import Counter

ENTRY = re.compile(
    r'(?P<host>\d+(?:\.\d+){3}) - (?P<user>\S+) \[(?P<time>[^\]]+)\] "(?P<verb>GET|POST|PUT) (?P<path>\S+)" '
    r'(?P<status>\d{3}) (?P<size>\d+) "(?P<note>.*?)"$'
)
TOKEN = re.compile(r"(?P<number>\d+\.?\d*)|(?P<name>[A-Za-z_]\w*)|(?P<operator>[-+*/=()])|(?P<space>\s+)")
WORDS = "the request was being retried after waiting for an upstream cache warming Timeout error refused".split()


def make_line(chance: random.Random) -> str:
    note = " ".join(chance.choices(WORDS, k=9))
    if chance.random() < 0.1:
        note += f" write to admin{chance.randrange(20)}@example.org"
    return (
        f"10.{chance.randrange(256)}.0.{chance.randrange(256)} - user{chance.randrange(40)} "
        f'[2024-03-{chance.randrange(1, 29):02} 12:00:{chance.randrange(60):02}] "{chance.choice(["GET", "POST"])} '
        f'/items/{chance.randrange(900)}?page=2" {chance.choice([200, 200, 404, 500])} {len(note) * 97} "{note}"'
    )


def main() -> None:
    chance = random.Random(2)
    lines = [make_line(chance) for _ in range(3000)]
    log = "\n".join(lines)
    formula = "total_2 = (price * 1.25 + shipping) / (count - 1) " * 1500
    counts: Counter[object] = Counter()
    for _ in range(6):
        for line in lines:
            entry = ENTRY.match(line)
            assert entry
            counts[re.sub(r"\d+", "N", entry["path"]), entry["status"]] += 1
            counts["trouble"] += bool(re.search(r"\b(timeout|refused)\s+error\b", entry["note"], re.IGNORECASE))
        counts["addresses"] += len(set(re.findall(r"[\w.+-]+@[\w-]+\.\w+", log)))
        counts["gerunds"] += len(re.findall(r"\b[a-z]+ing\b", log))
        counts["fields"] += len(re.split(r'[\s"\[\]]+', log))
        counts["dated"] += re.sub(r"(\d{4})-(\d\d)-(\d\d)", r"\3/\2/\1", log).count("/03/")
        counts.update(token.lastgroup for token in TOKEN.finditer(formula))
    print(sorted(counts.values()))


if __name__ == "__main__":
    main()
