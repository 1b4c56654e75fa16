"""Writes and reads deployment files with PyYAML's pure-Python dumper and loader."""

import datetime
import zlib

import yaml


def main() -> None:
    limits = {"cpu": 0.5, "memory": "256Mi"}
    services = [
        {
            "name": f"service-{number}",
            "created": datetime.date(2024, 1 + number % 12, 9),
            "replicas": number % 5,
            "public": number % 2 == 0,
            "containers": [
                {"image": f"registry/app:{number}.{part}", "ports": [80, 8000 + part], "limits": limits}
                for part in range(3)
            ],
            "script": "set -e\necho 'starting: now'\nexec app --déjà-vu\n",
        }
        for number in range(130)
    ]
    for flow_style in (False, None):
        text = yaml.safe_dump_all(services, default_flow_style=flow_style, allow_unicode=True)
        assert list(yaml.safe_load_all(text)) == services
        print(len(text), zlib.crc32(text.encode()))


if __name__ == "__main__":
    main()
