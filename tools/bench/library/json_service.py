"""Answers requests to a web service: json, on many small documents and a few large ones."""

import json
import random
import zlib
from typing import Any

CITIES = ["Oslo", "Zürich", "Lagos", "東京", "Lima", "São Paulo", "Perth"]


def make_order(number: int, chance: random.Random) -> dict[str, Any]:
    return {
        "id": number,
        "customer": {
            "name": f'Customer "{chance.randrange(500)}"',
            "city": chance.choice(CITIES),
            "vip": number % 7 == 0,
        },
        "lines": [
            {"sku": f"SKU-{chance.randrange(9999):04}", "count": chance.randrange(1, 9), "price": chance.random() * 90}
            for _ in range(chance.randrange(1, 7))
        ],
        "note": None if number % 3 else "Leave at the door.\nRing twice.",
    }


def answer(request: str) -> str:
    order = json.loads(request)
    total = sum(line["count"] * line["price"] for line in order["lines"])
    return json.dumps({"id": order["id"], "to": order["customer"], "total": round(total, 2)}, separators=(",", ":"))


def main() -> None:
    chance = random.Random(1)
    orders = [make_order(number, chance) for number in range(3000)]
    checksum = 0
    for _ in range(5):
        for order in orders:
            checksum = zlib.crc32(answer(json.dumps(order)).encode(), checksum)
        archive = json.dumps(orders, sort_keys=True, ensure_ascii=False)
        assert json.loads(archive) == orders
    print(checksum, len(archive), len(json.dumps(orders, indent=2)))


if __name__ == "__main__":
    main()
